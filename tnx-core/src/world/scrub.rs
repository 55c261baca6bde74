//! Looking through history in both directions. Unlike a rollback, going back discards nothing:
//! the later records stay, so going forward is a replay.

use std::ops::RangeInclusive;

use crate::history::{MAX_WINDOW, Purpose};
use crate::{Result, World};

/// A look into a world's past. Until it ends, the world must not be stepped or changed.
#[derive(Debug)]
pub struct Scrub {
    ticks: RangeInclusive<u64>,
}

impl Scrub {
    /// Starts at the present.
    pub fn new(world: &World) -> Self {
        let earliest = world.earliest_tick();
        let present = world.tick();
        // No replay crosses the loading of a scene, so the way back would be lost.
        let is_opaque = |tick: &u64| (world.history.iter()).any(|past| past.is_opaque(*tick));
        let first = (earliest..=present).rev().find(is_opaque);
        Self {
            ticks: first.unwrap_or(earliest)..=present,
        }
    }

    /// The ticks that can be reached. The last is the present.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.ticks.clone()
    }

    /// Makes the world as `step` found it at `tick`, or at the nearest tick in reach.
    pub fn go_to(&self, world: &mut World, tick: u64) {
        let now = world.tick();
        let tick = tick.clamp(*self.ticks.start(), *self.ticks.end());
        if tick != now {
            (world.context).replay(now.min(tick), tick, Purpose::Rollback, &mut |_| ());
        }
    }

    /// Makes the tick that is shown the present, and discards those after it.
    pub fn end(self, world: &mut World) -> Result<()> {
        let shown = world.tick();
        // A rollback to the world's own tick would do nothing.
        self.go_to(world, shown + 1);
        world.rollback_to(shown)
    }

    /// Whether the world keeps history.
    pub fn has_history(world: &World) -> bool {
        world.history.is_some()
    }

    /// Starts history afresh with a window of `ticks`, or with 0 stops keeping any.
    pub fn keep_history(world: &mut World, ticks: u64) {
        world.restart_history(ticks.min(MAX_WINDOW));
    }
}
