//! A model's animation, as the simulation knows it: a name, a length and a pace.

use tnx_macros::{Field, wide};

use crate::{Fixed32, TICK_RATE, Vec3};

/// The bits of a clip's word: these two, then its fade, and from the second byte on its id.
pub(super) const ONCE: u32 = 1;
pub(super) const IN_PLACE: u32 = 2;
pub(super) const FADE: u32 = 0xfc;
/// A fade is counted in this many ticks.
const FADE_TICKS: u32 = 16;

/// An animation for an [`Animator`](crate::Animator) to play. It repeats, and fades in over an eighth of a second.
///
/// `tnx::Clips` reads these from a model's file. The default is the model's rest pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub struct Clip {
    pub(super) word: u32,
    /// In seconds.
    pub length: Fixed32,
    /// Its root motion: the metres a second at which it carries the model over the ground, along the model's own axes.
    pub velocity: Vec3,
}

impl Clip {
    /// The clip of this name in whichever model it is played on, stretched to last `length` seconds.
    pub const fn new(name: &str, length: Fixed32) -> Self {
        Self {
            word: Self::id_of(name) << 8 | (TICK_RATE / 8 / FADE_TICKS) << 2,
            length,
            velocity: Vec3::ZERO,
        }
    }

    /// The 24 bits by which a renderer finds the clip of this name. They are never 0.
    pub const fn id_of(name: &str) -> u32 {
        (xxhash_rust::const_xxh3::xxh3_64(name.as_bytes()) % 0xff_ffff) as u32 + 1
    }
}

#[wide]
impl Clip {
    /// The same, which stops at its end and stays so.
    pub const fn once(self) -> Self {
        Self {
            word: self.word | ONCE,
            ..self
        }
    }

    /// The same, drawn without its [`velocity`](Self::velocity), for a hook that moves the entity by that.
    pub const fn in_place(self) -> Self {
        Self {
            word: self.word | IN_PLACE,
            ..self
        }
    }

    /// The same, which fades in over this many seconds: from 0 to just under 2, in steps of 1/32.
    pub fn fading(self, seconds: Fixed32) -> Self {
        let steps = (seconds * (TICK_RATE / FADE_TICKS) as i32)
            .round()
            .to_num::<i32>();
        Self {
            word: self.word & !FADE | (steps.clamp(0, 63) as u32) << 2,
            ..self
        }
    }

    /// The mark that comes this many seconds into it, which is a share of its length.
    pub fn mark_at(self, seconds: Fixed32) -> Fixed32 {
        seconds / self.length.max(Fixed32::from_bits(1))
    }
}
