//! What a sweep is given besides its block.

use crate::lanes::Simd;
use crate::schema::{EntityInfo, Phase};
use crate::sim::SharedValues;
use crate::sim::views::{BoundaryView, Views};
use crate::storage::Source;
use crate::{Dt, Entity, Rng};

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
    pub source: Source,
    pub info: &'static EntityInfo,
    /// The hook's period.
    pub every: u32,
    /// For a component's hook, the column of each word that it is given.
    pub columns: &'static [usize],
    /// The time since the last frame, for Scalar Update.
    pub frame_dt: Dt,
    /// The stream of this hook and tick, from which each entity forks its own.
    pub rng: Rng,
    pub shared: &'a SharedValues,
    pub views: &'a Views,
    /// Whether a correction may need to know what these entities read of others.
    pub logs_reads: bool,
    /// Whether the table is too large for the caches, so that all of it is worth prefetching.
    pub is_large: bool,
}

impl SweepEnv<'_> {
    /// The view of `E`, unless that is local and the hook is part of the simulation.
    #[inline(always)]
    pub fn view_of<E: Entity>(&self) -> Option<&BoundaryView> {
        let is_visible = E::TIER.is_simulated()
            || !self.info.tier.is_simulated()
            || self.source.phase == Phase::ScalarUpdate;
        Some(&**self.views.of(E::slot().index()).filter(|_| is_visible)?)
    }

    /// The time that one run of a hook stands for. In a tick its length is a constant.
    #[inline(always)]
    pub fn dt(&self, phase: Phase, every: u32) -> Dt {
        match phase {
            Phase::ScalarUpdate => self.frame_dt,
            _ => Dt::new(every, self.tick / u64::from(every)),
        }
    }
}
