//! What a sweep is given besides its block.

use crate::lanes::Simd;
use crate::sim::SharedValues;
use crate::{Dt, Rng};

/// Which form of the hooks a world runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode {
    pub simd: Simd,
    /// Run the plain methods: the oracle for the widened ones.
    pub plain: bool,
}

/// What is the same for every entity in one sweep.
pub(crate) struct SweepEnv<'a> {
    pub mode: Mode,
    pub tick: u64,
    /// The time since the last frame, for Scalar Update.
    pub frame_dt: Dt,
    /// The stream of this type, phase and tick, from which each entity forks its own.
    pub rng: Rng,
    pub shared: &'a SharedValues,
    /// Whether the table is too large for the caches, so that all of it is worth prefetching.
    pub is_large: bool,
}
