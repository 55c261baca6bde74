//! An entity's flags: stored as bitplanes, read as one typed word.

use std::fmt;
use std::ops::Not;

use derive_more::{BitAnd, BitAndAssign, BitOr, BitOrAssign};

use super::Plane;

/// The flags of one entity. They combine with each other, never with plain integers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, BitAnd, BitAndAssign, BitOr, BitOrAssign)]
pub struct Flags(u32);

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident = $bit:literal,)*) => {
        impl Flags {
            $($(#[$doc])* pub const $name: Self = Self(1 << $bit);)*
            const NAMED: &[(Self, &str)] = &[$((Self::$name, stringify!($name))),*];
        }
    };
}

flags! {
    /// Its hooks run and it is drawn.
    ACTIVE = 31,
    /// It has changed since the last frame that the Encoder acknowledged.
    DIRTY = 30,
    /// It has changed since the start of the latest tick.
    DIRTIED_FRAME = 29,
    /// The authority's record has spawned it.
    REPLICATED = 28,
    /// It has been spawned and not despawned, whether or not it is Active.
    ALIVE = 27,
    /// It has been despawned, and its slot is not yet free.
    TOMBSTONE = 26,
    /// The authority's record has despawned it. Its tombstone has this until the end of that tick.
    NET_CONFIRMED_DEAD = 25,
    /// Its `pre_physics` hook does not run.
    PRE_PHYSICS_SKIP = 24,
    /// Its `post_physics` hook does not run.
    POST_PHYSICS_SKIP = 23,
    /// Its `scalar_update` hook does not run. This flag is local, also on a simulated entity.
    SCALAR_SKIP = 22,
    /// Its physics body sleeps.
    ASLEEP = 21,
}

const DEPTH_SHIFT: u32 = 17;
const DEPTH_BITS: usize = 4;

impl Flags {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// The longest chain of parents that the flags can count.
    pub const MAX_DEPTH: u8 = (1 << DEPTH_BITS) - 1;
    /// The flags that a game may set and clear.
    pub(crate) const SETTABLE: Self = Self(
        Self::ACTIVE.0 | Self::PRE_PHYSICS_SKIP.0 | Self::POST_PHYSICS_SKIP.0 | Self::SCALAR_SKIP.0,
    );
    /// The flags that may differ between peers.
    pub(crate) const LOCAL: Self = Self(Self::DIRTY.0 | Self::SCALAR_SKIP.0);

    /// Whether all of `other` are set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// How many parents are above the entity: 0 if it is not attached.
    pub const fn depth(self) -> u8 {
        (self.0 >> DEPTH_SHIFT) as u8 & Self::MAX_DEPTH
    }

    /// The word itself.
    pub const fn bits(self) -> u32 {
        self.0
    }

    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub(crate) const fn with_depth(self, depth: u8) -> Self {
        let mask = (Self::MAX_DEPTH as u32) << DEPTH_SHIFT;
        Self(self.0 & !mask | (depth as u32) << DEPTH_SHIFT & mask)
    }
}

impl Not for Flags {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0 >> DEPTH_SHIFT << DEPTH_SHIFT)
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut set = formatter.debug_set();
        for (_, name) in Self::NAMED.iter().filter(|(flag, _)| self.contains(*flag)) {
            set.entry(&format_args!("{name}"));
        }
        if self.depth() > 0 {
            set.entry(&format_args!("depth {}", self.depth()));
        }
        set.finish()
    }
}

/// The flags of a block that are part of its state. A free slot has none set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct StatePlanes {
    pub alive: Plane,
    /// Active, or Active from the next tick.
    pub enabled: Plane,
    /// Spawned since the start of the latest tick, so not yet Active.
    pub fresh: Plane,
    pub tombstone: Plane,
    pub replicated: Plane,
    pub confirmed_dead: Plane,
    pub pre_physics_skip: Plane,
    pub post_physics_skip: Plane,
    pub asleep: Plane,
    pub depth: [Plane; DEPTH_BITS],
}

/// The bit that stands for `fresh` in a stored word, below the public flags.
const FRESH: u32 = 1;

macro_rules! planes_by_bit {
    ($planes:ident, $($borrow:tt)+) => {{
        let [depth0, depth1, depth2, depth3] = $($borrow)+ $planes.depth;
        [
            (Flags::ALIVE.0, $($borrow)+ $planes.alive),
            (Flags::ACTIVE.0, $($borrow)+ $planes.enabled),
            (FRESH, $($borrow)+ $planes.fresh),
            (Flags::TOMBSTONE.0, $($borrow)+ $planes.tombstone),
            (Flags::REPLICATED.0, $($borrow)+ $planes.replicated),
            (Flags::NET_CONFIRMED_DEAD.0, $($borrow)+ $planes.confirmed_dead),
            (Flags::PRE_PHYSICS_SKIP.0, $($borrow)+ $planes.pre_physics_skip),
            (Flags::POST_PHYSICS_SKIP.0, $($borrow)+ $planes.post_physics_skip),
            (Flags::ASLEEP.0, $($borrow)+ $planes.asleep),
            (1 << DEPTH_SHIFT, depth0),
            (2 << DEPTH_SHIFT, depth1),
            (4 << DEPTH_SHIFT, depth2),
            (8 << DEPTH_SHIFT, depth3),
        ]
    }};
}

impl StatePlanes {
    pub fn planes(&self) -> impl Iterator<Item = &Plane> {
        planes_by_bit!(self, &).into_iter().map(|(_, plane)| plane)
    }

    /// The lanes with [`Flags::ACTIVE`]: enabled, and past the tick of their spawn.
    #[inline(always)]
    pub fn active(&self) -> Plane {
        Plane::from_fn(|word| self.enabled.0[word] & !self.fresh.0[word])
    }

    /// One slot's bits as a word: the public flags, with ACTIVE for `enabled`, and `fresh` in bit 0.
    pub fn word(&self, lane: usize) -> u32 {
        let planes = planes_by_bit!(self, &).into_iter();
        planes.fold(0, |word, (bit, plane)| {
            word | if plane.get(lane) { bit } else { 0 }
        })
    }

    pub fn set_word(&mut self, lane: usize, word: u32) {
        for (bit, plane) in planes_by_bit!(self, &mut) {
            plane.set(lane, word & bit != 0);
        }
    }

    pub fn flags(&self, lane: usize) -> Flags {
        let word = self.word(lane);
        let waiting = if word & FRESH == 0 {
            0
        } else {
            Flags::ACTIVE.0 | FRESH
        };
        Flags(word & !waiting)
    }

    pub fn clear(&mut self, lanes: &Plane) {
        for (_, plane) in planes_by_bit!(self, &mut) {
            plane.remove(lanes);
        }
    }

    /// The slots among the 64 of `word` that are not free.
    #[inline(always)]
    pub fn occupied(&self, word: usize) -> u64 {
        self.alive.0[word] | self.tombstone.0[word]
    }
}
