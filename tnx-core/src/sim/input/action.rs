//! The two kinds of action that controls can be bound to.

use crate::Fixed32;

/// An action that is on or off. It can change on any tick, and at most once a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Button {
    pub(super) held: bool,
    presses: u8,
    releases: u8,
}

impl Button {
    /// Whether it is down on this tick.
    pub const fn held(self) -> bool {
        self.held
    }

    /// Whether it went down on this tick, or in `physics_step` or a frame since the last of those.
    pub const fn pressed(self) -> bool {
        self.presses > 0
    }

    /// Whether it came up in that time.
    pub const fn released(self) -> bool {
        self.releases > 0
    }

    /// How often it went down in that time: at most once in a tick.
    pub const fn presses(self) -> u32 {
        self.presses as u32
    }

    /// How often it came up in that time.
    pub const fn releases(self) -> u32 {
        self.releases as u32
    }

    /// Holds it down or lets it go, in a bot, a test or an input hook.
    pub const fn set(&mut self, held: bool) {
        let was_held = self.held as u32 + self.releases() > self.presses();
        *self = Self::between(was_held, held);
    }

    pub(super) const fn between(was_held: bool, held: bool) -> Self {
        Self {
            held,
            presses: (held && !was_held) as u8,
            releases: (!held && was_held) as u8,
        }
    }

    /// Its presses and releases, as one word.
    pub(super) const fn edges(self) -> u32 {
        self.presses() | self.releases() << 8
    }

    /// Itself, with the earlier [`edges`](Self::edges) added.
    pub(super) const fn after(self, edges: u32) -> Self {
        Self {
            held: self.held,
            presses: self.presses.saturating_add(edges as u8),
            releases: self.releases.saturating_add((edges >> 8) as u8),
        }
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
