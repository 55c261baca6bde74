//! The sync test: every tick is replayed as another machine would run it, and must come out the same.

use std::collections::VecDeque;

use super::replay::Purpose;
use super::state_dump::StateDump;
use crate::construct::Constructs;
use crate::storage::Store;
use crate::{Context, Error, Result, World};

/// Finds desyncs without a network. After each step it rolls back, replays, and compares.
///
/// The replay has no local entities, and constructs with blank `#[local]` fields. So it catches a
/// tick that depends on those, as well as one that reads the clock or a mutable static.
#[derive(Default)]
pub struct SyncTest {
    /// The world as each of the latest steps found it, or left it if that was the last.
    dumps: VecDeque<StateDump>,
    replays: u64,
    /// The world's own count of replays after the last step.
    known_replays: u64,
}

impl SyncTest {
    /// The least window that the world needs.
    pub const WINDOW: u64 = 8;

    /// Steps `world`, replays from the last keyframe, and compares each tick with its first run.
    ///
    /// # Errors
    ///
    /// With the first difference: its tick, type, handle, field and both values. Also if the world
    /// keeps no history.
    pub fn step(&mut self, world: &mut World) -> Result<()> {
        if world
            .history
            .as_ref()
            .is_none_or(|history| history.window < Self::WINDOW)
        {
            return Err(Error::Invalid(format!(
                "a sync test needs a world built with `rollback({})` or more",
                Self::WINDOW
            )));
        }
        // Calls since the last step have changed what this one finds.
        let first = world.tick();
        // So has a correction, and for the earlier ticks too.
        if world.history_mut().replays != self.known_replays {
            self.dumps.clear();
        }
        self.dumps
            .retain(|dump| (first.saturating_sub(Self::WINDOW)..first).contains(&dump.tick));
        self.dumps.push_back(StateDump::of(world));
        world.step();
        self.dumps.push_back(StateDump::of(world));
        self.replays += 1;

        let mut difference = None;
        without_local_state(world, |context| {
            context.replay(first, first + 1, Purpose::FullCorrection, &mut |context| {
                let original = self.dumps.iter().find(|dump| dump.tick == context.tick);
                if let Some(original) = original.filter(|_| difference.is_none()) {
                    difference = original.first_difference(&StateDump::of(context));
                }
            });
        });
        self.known_replays = world.history_mut().replays;
        difference.map_or(Ok(()), |difference| {
            Err(Error::Desync(Box::new(difference)))
        })
    }

    /// How many replays it has made.
    pub fn replays(&self) -> u64 {
        self.replays
    }
}

/// Runs `replay` with the local entities and the constructs' local fields put aside.
fn without_local_state(context: &mut Context, replay: impl FnOnce(&mut Context)) {
    // The journal reads the constructs, so it is closed while they are still there.
    context.close_journal();
    let constructs = std::mem::replace(&mut context.constructs, Constructs::new(context.registry));
    let links = std::mem::take(&mut context.attachments.local);
    let mut empty = Store::new(context.registry, 0, 0);
    let mut indices = Vec::new();
    for (table, own) in context
        .store
        .tables
        .iter_mut()
        .enumerate()
        .filter(|(_, own)| !own.is_simulated())
    {
        std::mem::swap(own, &mut empty.tables[table]);
        indices.push((
            table,
            context.spatial.index(table).cloned().unwrap_or_default(),
        ));
        context.spatial.set_index(table, Default::default());
    }
    let (budget, events) = (context.store.budgets[0], context.events.local.clone());
    context.store.budgets[0] = empty.budgets[0];

    context.history_mut().hides_local_state = true;
    replay(context);
    context.history_mut().hides_local_state = false;

    for (table, index) in indices {
        std::mem::swap(&mut context.store.tables[table], &mut empty.tables[table]);
        context.spatial.set_index(table, index);
    }
    (context.store.budgets[0], context.events.local) = (budget, events);
    context.attachments.local = links;
    context.constructs = constructs;
}
