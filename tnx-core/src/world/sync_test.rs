//! The sync test: every tick is replayed, and must come out the same.

use std::collections::VecDeque;

use super::state_dump::StateDump;
use crate::history::Purpose;
use crate::{Error, Result, World};

/// Finds desyncs without a network. After each step it rolls back, replays, and compares, so it
/// catches a tick that reads the clock or a mutable static.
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
        world.replay(first, first + 1, Purpose::FullCorrection, &mut |context| {
            let original = self
                .dumps
                .iter()
                .find(|dump| dump.tick == context.clock.tick);
            if let Some(original) = original.filter(|_| difference.is_none()) {
                difference = original.first_difference(&StateDump::of(context));
            }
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
