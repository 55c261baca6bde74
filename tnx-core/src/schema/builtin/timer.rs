//! A countdown in ticks. It keeps its overshoot, so a repeating one never drifts.

use tnx_macros::{Field, wide};

use crate::{Dt, Fixed32, TICK_RATE};

/// How many steps of a `Fixed32` a tick lasts.
const TICK_STEPS: u32 = Fixed32::ONE.to_bits() as u32 / TICK_RATE;

/// Counts ticks, in a component or in a construct. The default is stopped.
///
/// ```
/// use tnx_core::{Timer, World};
///
/// let world = World::builder().build()?;
/// let mut timer = Timer::repeating(3);
/// let fired = [(); 6].map(|()| timer.advance(world.dt()));
/// assert_eq!(fired, [false, false, true, false, false, true]);
/// # tnx_core::Result::<()>::Ok(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
pub struct Timer {
    length: u32,
    /// Zero once it has stopped.
    remaining: u32,
    repeats: bool,
}

#[wide]
impl Timer {
    /// Fires once, after `ticks` ticks. Zero counts as one.
    pub const fn once(ticks: u32) -> Self {
        let length = if ticks == 0 { 1 } else { ticks };
        Self {
            length,
            remaining: length,
            repeats: false,
        }
    }

    /// Fires after every `ticks` ticks. Zero counts as one.
    pub const fn repeating(ticks: u32) -> Self {
        Self {
            repeats: true,
            ..Self::once(ticks)
        }
    }

    /// [`once`](Self::once), rounded to the nearest tick.
    pub const fn once_seconds(seconds: Fixed32) -> Self {
        Self::once(Self::ticks_in(seconds))
    }

    /// [`repeating`](Self::repeating), rounded to the nearest tick.
    pub const fn repeating_seconds(seconds: Fixed32) -> Self {
        Self::repeating(Self::ticks_in(seconds))
    }

    const fn ticks_in(seconds: Fixed32) -> u32 {
        let steps = seconds.to_bits();
        if steps < 0 {
            0
        } else {
            (steps as u32 + TICK_STEPS / 2) / TICK_STEPS
        }
    }

    /// Lets `dt` pass, and says whether the timer fired in it.
    #[inline]
    pub fn advance(&mut self, dt: Dt) -> bool {
        self.advance_count(dt) > 0
    }

    /// Lets `dt` pass, and says how often the timer fired in it. That can be more than once under
    /// `#[every(n)]` and in Scalar Update.
    #[inline]
    pub fn advance_count(&mut self, dt: Dt) -> u32 {
        let passed = dt.ticks();
        let remaining = self.remaining;
        self.remaining = remaining.saturating_sub(passed);
        if remaining == 0 || passed < remaining {
            return 0;
        }
        if !self.repeats {
            return 1;
        }
        let late = passed - remaining;
        let length = self.length.max(1);
        self.remaining = length - late % length;
        1 + late / length
    }

    /// Whether it has yet to fire, or repeats.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.remaining != 0
    }

    /// The ticks until it fires next, or zero if it has stopped.
    #[inline]
    pub fn remaining(&self) -> u32 {
        self.remaining
    }

    /// How much of its length has passed: 0 at the start, and 1 once it has stopped.
    #[inline]
    pub fn progress(&self) -> Fixed32 {
        let length = self.length.max(1);
        let passed = length.saturating_sub(self.remaining) as u64;
        Fixed32::from_bits((passed * Fixed32::ONE.to_bits() as u64 / length as u64) as i32)
    }

    /// Starts it again from its full length.
    #[inline]
    pub fn restart(&mut self) {
        self.remaining = self.length.max(1);
    }

    /// Stops it without firing.
    #[inline]
    pub fn stop(&mut self) {
        self.remaining = 0;
    }
}
