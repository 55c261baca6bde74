//! The sync test: every tick is replayed, and must come out the same.

use super::state_dump::StateDump;
use crate::history::Purpose;
use crate::{Context, Error, PHYSICS_DIVISOR, Result, World};

/// A world of at most this many entities is replayed after every step.
const SMALL_WORLD: usize = 1024;

/// Finds desyncs without a network. It rolls back, replays, and compares each tick with its first
/// run, so it catches a tick that reads the clock or a mutable static.
#[derive(Default)]
pub struct SyncTest {
    replays: u64,
    /// The world's own count of replays after the last step.
    known_replays: u64,
    /// Whether the last step has yet to be replayed.
    is_behind: bool,
}

impl SyncTest {
    /// The least window that the world needs.
    pub const WINDOW: u64 = 8;

    /// Steps `world`, replays from the last keyframe, and compares each tick with its first run.
    /// With more than 1,024 entities it replays only once in 8 ticks: end with [`Self::finish`].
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
        // No replay crosses a travel, and this step may begin with one.
        if world.sim.flow.pending.is_some() {
            self.finish(world)?;
        }
        self.keep_checkpoint(world);
        world.step();
        self.is_behind = true;
        if world.len() > SMALL_WORLD && !world.tick().is_multiple_of(PHYSICS_DIVISOR) {
            return Ok(());
        }
        self.finish(world)
    }

    /// Replays and compares the steps that still wait for that.
    ///
    /// # Errors
    ///
    /// With the first difference, as [`Self::step`].
    pub fn finish(&mut self, world: &mut World) -> Result<()> {
        let now = world.tick();
        if !std::mem::take(&mut self.is_behind) || world.earliest_tick() == now {
            return Ok(());
        }
        // A scene that was loaded since the step cannot be replayed.
        if world.check_repeatable(now - 1).is_err() {
            return Ok(());
        }
        self.keep_checkpoint(world);
        let mut difference = None;
        world.replay(now - 1, now, Purpose::FullCorrection, &mut |context| {
            if difference.is_none() {
                difference = first_difference(context);
            }
        });
        self.replays += 1;
        self.known_replays = world.history_mut().replays;
        difference.map_or(Ok(()), |difference| {
            Err(Error::Desync(Box::new(difference)))
        })
    }

    /// How many replays it has made.
    pub fn replays(&self) -> u64 {
        self.replays
    }

    fn keep_checkpoint(&mut self, world: &mut World) {
        let Some((history, entities, now)) = world.timeline() else {
            return;
        };
        // A correction has changed what the earlier ticks gave.
        let is_corrected =
            std::mem::replace(&mut self.known_replays, history.replays) != history.replays;
        history.drop_checkpoints_before(match is_corrected {
            true => u64::MAX,
            false => now.clock.tick.saturating_sub(Self::WINDOW),
        });
        history.keep_checkpoint(&entities.store, now);
    }
}

fn first_difference(context: &Context) -> Option<crate::Desync> {
    let history = context.history.as_ref()?;
    let checkpoint = history.different_checkpoint(&context.entities.store, context.now())?;
    StateDump::of_checkpoint(context, checkpoint).first_difference(&StateDump::of(context))
}
