//! A world's time, and its settings: what every layer above may read.

use super::sweep::{HookInfo, Mode};
use crate::Dt;
use crate::base::threads::Pool;
use crate::schema::{AccessPhase, Registry};

/// A tick whose number is a multiple of this starts with a physics boundary: 64 times a second.
/// It is also the default for [`WorldBuilder::physics_divisor`](crate::WorldBuilder::physics_divisor).
pub const PHYSICS_DIVISOR: u64 = 8;

/// How far back input and events look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Period {
    Tick,
    PhysicsStep,
    Frame,
}

pub(crate) struct Clock {
    /// The running tick, or between steps the next.
    pub tick: u64,
    /// How many frames have run.
    pub frames: u64,
    /// The time that the running stage or frame stands for.
    pub dt: Dt,
    pub access: AccessPhase,
    pub period: Period,
}

/// What never changes once a world is built.
pub(crate) struct Env {
    pub registry: &'static Registry,
    pub hooks: &'static [HookInfo],
    pub mode: Mode,
    pub pool: Pool,
    pub deterministic: bool,
}
