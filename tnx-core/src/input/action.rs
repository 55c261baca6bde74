//! The two kinds of action that controls can be bound to.

use crate::Fixed32;

/// An action that is on or off. It can change on any tick, and at most once a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Button {
    pub(super) held: bool,
    pub(super) was_held: bool,
}

impl Button {
    /// Whether it is down on this tick.
    pub const fn held(self) -> bool {
        self.held
    }

    /// Whether it went down on this tick. Each press is seen on exactly one tick.
    pub const fn pressed(self) -> bool {
        self.held && !self.was_held
    }

    /// Whether it came up on this tick. Each release is seen on exactly one tick.
    pub const fn released(self) -> bool {
        !self.held && self.was_held
    }

    /// Holds it down or lets it go, in a bot, a test or an input hook.
    pub const fn set(&mut self, held: bool) {
        self.held = held;
    }
}

/// An analogue action from -1 to 1. It changes only on every 8th tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis(Fixed32);

impl Axis {
    /// Where it stands, from -1 to 1.
    pub const fn value(self) -> Fixed32 {
        self.0
    }

    /// Moves it, in a bot, a test or an input hook. The value is clamped.
    pub fn set(&mut self, value: Fixed32) {
        *self = Self::from_bits(value.to_bits().into());
    }

    pub(super) fn from_bits(bits: i64) -> Self {
        let one = i64::from(Fixed32::ONE.to_bits());
        Self(Fixed32::from_bits(bits.clamp(-one, one) as i32))
    }

    pub(super) fn to_word(self) -> u32 {
        self.0.to_bits() as u32
    }
}
