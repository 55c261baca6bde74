//! The states, levels and overlays of a game. A name from outside can only pick among these.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::FlowState;
use crate::base::text::plain_text;
use crate::runtime::flow::offer_overlay;
use crate::runtime::parts::{LocalFlow, MAX_LEVEL_NAME, StateInfo, TravelFailed};
use crate::sim::construct::ConstructKey;
use crate::{Context, Error, Overlay, Result, Scene};

/// How much of a load is getting the text.
pub(super) const TEXT_SHARE: f32 = 0.4;

/// Where a level's [maker](crate::Flow::level_with) says how far it is.
#[derive(Debug, Default)]
pub struct Progress(pub(super) AtomicU32);

impl Progress {
    /// Says that this much of the text is made, from 0 to 1.
    pub fn set(&self, share: f32) {
        if share > 0.0 {
            self.reach(share.min(1.0) * TEXT_SHARE);
        }
    }

    /// Positive floats are ordered as their bits are.
    pub(super) fn reach(&self, share: f32) {
        self.0.fetch_max(share.to_bits(), Relaxed);
    }
}

type Maker = dyn Fn(&Progress) -> Result<String> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Source {
    File(PathBuf),
    Made(Arc<Maker>),
}

/// A state, and what the flow calls on it.
#[derive(Clone, Copy)]
pub(crate) struct DeclaredState {
    pub info: StateInfo,
    pub create: fn(&mut Context) -> Result<()>,
    pub level_loaded: fn(&mut Context, ConstructKey, &Scene),
    travel_failed: TravelFailed<Context>,
}

/// A game's states, levels and overlays. The game starts in the first state.
#[derive(Clone, Default)]
#[must_use]
pub struct Flow {
    pub(crate) states: Vec<DeclaredState>,
    pub(crate) levels: Vec<(String, Source)>,
    overlays: Vec<fn(&mut Context, usize)>,
}

impl Flow {
    /// A flow with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a state.
    pub fn state<S: FlowState>(mut self) -> Self {
        self.states.push(DeclaredState {
            info: StateInfo {
                name: S::NAME,
                requires: S::REQUIRES,
                slot: S::slot,
            },
            create: |ctx| ctx.create(S::blank()).map(drop),
            level_loaded: |ctx, key, level| {
                ctx.tell(key, |state: &mut S, ctx| state.level_loaded(ctx, level));
            },
            travel_failed: |ctx, key, error| {
                ctx.tell(key, |state: &mut S, ctx| state.travel_failed(ctx, error));
            },
        });
        self
    }

    /// Adds an overlay that opens by itself, when its [`opens`](Overlay::opens) says so.
    pub fn overlay<O: Overlay>(mut self) -> Self {
        self.overlays.push(offer_overlay::<O>);
        self
    }

    /// Adds a level: a scene file, which is read at each travel to it.
    pub fn level(mut self, name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.levels.push((name.into(), Source::File(path.into())));
        self
    }

    /// Adds a level from a scene's text, as from `include_str!`.
    pub fn level_text(self, name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        self.level_with(name, move |_| Ok(text.clone()))
    }

    /// Adds a level whose text `make` unpacks or generates, on the loading thread. Every peer must
    /// get the same text, each time.
    pub fn level_with(
        mut self,
        name: impl Into<String>,
        make: impl Fn(&Progress) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.levels
            .push((name.into(), Source::Made(Arc::new(make))));
        self
    }

    /// The files of its levels.
    pub fn level_files(&self) -> impl Iterator<Item = &Path> {
        self.levels.iter().filter_map(|(_, source)| match source {
            Source::File(path) => Some(path.as_path()),
            Source::Made(_) => None,
        })
    }

    /// Gives a context its part of this flow.
    pub(crate) fn install(&self, local: &mut LocalFlow<Context>) {
        local.states = self
            .states
            .iter()
            .map(|state| (state.info, state.travel_failed))
            .collect();
        local.levels = self.levels.iter().map(|(name, _)| name.clone()).collect();
        local.offers.clone_from(&self.overlays);
    }

    /// Checks it, once it is installed in `local`.
    pub(crate) fn check(&self, local: &LocalFlow<Context>) -> Result<()> {
        let refuse = |problem: String| Err(Error::Invalid(problem));
        for (at, (name, _)) in self.levels.iter().enumerate() {
            let shown = plain_text(name, MAX_LEVEL_NAME);
            if shown != *name || name.is_empty() {
                return refuse(format!(
                    "the level `{shown}` needs another name: one line of 1 to {MAX_LEVEL_NAME} characters"
                ));
            }
            if self.levels[..at].iter().any(|(other, _)| other == name) {
                return refuse(format!("the flow has two levels named `{name}`"));
            }
        }
        let mut defaults = local.declared().filter_map(|state| state.requires.level);
        defaults.try_for_each(|level| local.level_named(level).map(drop))
    }
}

impl fmt::Debug for Flow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states: Vec<_> = self.states.iter().map(|state| state.info.name).collect();
        let levels: Vec<_> = self.levels.iter().map(|(name, _)| name).collect();
        let mut flow = formatter.debug_struct("Flow");
        flow.field("states", &states).field("levels", &levels);
        flow.finish_non_exhaustive()
    }
}
