//! A body's `Transform` jumps once a physics step, so a frame shows it part of the way there.

use crate::{Angle, EntityId, Transform};

/// How one physics step has moved an entity.
#[derive(Clone, Copy, Debug)]
pub struct Interpolation {
    /// The entity.
    pub entity: EntityId,
    /// The tick of the step.
    pub tick: u64,
    /// Where the step found it.
    pub from: Transform,
    /// Where the step left it.
    pub to: Transform,
    /// How far the step turned it about +Y, apart from that.
    pub turn: Angle,
}
