//! Reads and checks levels on threads of their own. Only spawning the result is left to the Brain.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};

use super::declared::{Source, TEXT_SHARE};
use crate::runtime::parts::Config;
use crate::world::scene::Prepared;
use crate::{Context, Error, Flow, Progress, Result};

/// As much as a main thread has, on which scenes are read too.
const STACK_BYTES: usize = 8 << 20;

/// How much of a load is getting the text and parsing it.
const PARSED_SHARE: f32 = 0.7;

struct Load {
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<Prepared>>>,
    /// A failure is kept as its message, to be given more than once.
    outcome: Option<Result<Prepared, String>>,
}

/// The loads since the last travel, by level. A misprediction thus never starts one twice.
#[derive(Default)]
pub(crate) struct Loads(BTreeMap<String, Load>);

impl Loads {
    /// Starts loading a level if need be, and gives it once it is ready.
    pub fn poll(
        &mut self,
        ctx: &Context,
        flow: &Flow,
        name: &str,
        waits: bool,
    ) -> Result<Option<&Prepared>> {
        let load = match self.0.entry(name.to_owned()) {
            Entry::Occupied(load) => load.into_mut(),
            Entry::Vacant(new) => new.insert(start(ctx, flow, name, ctx.sim.seed)?),
        };
        load.collect(waits);
        let outcome = load.outcome.as_ref().map(Result::as_ref).transpose();
        outcome.map_err(|cause| failure(name, cause))
    }

    pub fn begin(&mut self, ctx: &Context, flow: &Flow, name: &str, seed: u64) -> Result<()> {
        self.0
            .insert(name.to_owned(), start(ctx, flow, name, seed)?);
        Ok(())
    }

    pub fn have_ended(&self) -> bool {
        (self.0.values().flat_map(|load| &load.thread)).all(JoinHandle::is_finished)
    }

    /// Waits for a level, and gives it away.
    pub fn take(&mut self, ctx: &Context, flow: &Flow, name: &str, seed: u64) -> Result<Prepared> {
        let mut load = self
            .0
            .remove(name)
            .map_or_else(|| start(ctx, flow, name, seed), Ok)?;
        load.collect(true);
        let outcome = load.outcome.unwrap_or_else(|| Err(String::new()));
        outcome.map_err(|cause| failure(name, cause))
    }

    pub fn progress(&self, name: &str) -> Option<f32> {
        Some(f32::from_bits(self.0.get(name)?.progress.0.load(Relaxed)))
    }

    /// So that the next travel to such a level tries again.
    pub fn forget_failures(&mut self) {
        if !self.0.is_empty() {
            self.0
                .retain(|_, load| !matches!(load.outcome, Some(Err(_))));
        }
    }

    /// A thread that is still running ends by itself.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl Load {
    fn collect(&mut self, waits: bool) {
        if let Some(thread) = self.thread.take_if(|thread| waits || thread.is_finished()) {
            self.outcome = Some(match thread.join() {
                Ok(loaded) => loaded.map_err(|error| error.to_string()),
                Err(_) => Err("its maker panicked".to_owned()),
            });
        }
    }
}

/// The settings of an empty world with the same room.
pub(crate) fn like(ctx: &Context, seed: u64) -> Config {
    let [local, simulated] = ctx.entities.store.budgets.map(|budget| budget.capacity);
    Config {
        capacity: simulated,
        local_capacity: Some(local),
        seed,
        ..Config::default()
    }
}

fn start(ctx: &Context, flow: &Flow, name: &str, seed: u64) -> Result<Load> {
    let source = flow.levels[ctx.local.flow.level_named(name)?].1.clone();
    let progress = Arc::<Progress>::default();
    let label = name.to_owned();
    let empty = like(ctx, seed);
    let reported = Arc::clone(&progress);
    let load = move || {
        let (file, text) = match source {
            Source::File(path) => (path.display().to_string(), Prepared::text_of(&path)?),
            Source::Made(make) => (label, Prepared::text_for(&make(&reported)?).into_owned()),
        };
        reported.reach(TEXT_SHARE);
        let prepared = Prepared::read(&file, &text, &Context::new(&empty)?, || {
            reported.reach(PARSED_SHARE)
        });
        reported.reach(1.0);
        prepared
    };
    let thread = thread::Builder::new().name("tnx-loader".to_owned());
    let thread = thread
        .stack_size(STACK_BYTES)
        .spawn(load)
        .map_err(|error| failure(name, format!("its thread cannot start: {error}")))?;
    Ok(Load {
        progress,
        thread: Some(thread),
        outcome: None,
    })
}

/// Fails if this machine's text of a level is not the one that the game is played with.
pub(crate) fn check_hash(name: &str, level: &Prepared, hash: u64) -> Result<()> {
    if level.hash == hash {
        return Ok(());
    }
    Err(Error::LevelDiffers(name.to_owned()))
}

fn failure(name: &str, cause: impl ToString) -> Error {
    Error::Level {
        name: name.to_owned(),
        cause: cause.to_string(),
    }
}
