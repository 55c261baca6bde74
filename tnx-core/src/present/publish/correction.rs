//! How far a replay has moved an entity. Unlike a change, it must reach the subscriber only once.

use crate::{Quat, Transform};

/// What takes an entity from where a replay has put it back to where it was mispredicted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Misprediction {
    /// To add to the position, with 14 fraction bits. It saturates.
    pub position: [i32; 3],
    /// To apply after the entity's own rotation.
    pub rotation: Quat,
}

impl Misprediction {
    pub(crate) fn between(mispredicted: &Transform, corrected: &Transform) -> Self {
        let [from, to] = [corrected.position, mispredicted.position].map(|p| [p.x, p.y, p.z]);
        Self {
            position: [0, 1, 2].map(|i| to[i].to_bits().saturating_sub(from[i].to_bits())),
            rotation: if mispredicted.rotation == corrected.rotation {
                Quat::IDENTITY
            } else {
                mispredicted.rotation.normalize() * corrected.rotation.normalize().conjugate()
            },
        }
    }

    /// Takes in what a later replay has done to the same entity.
    pub(crate) fn add(&mut self, later: &Self) {
        self.position = [0, 1, 2].map(|i| self.position[i].saturating_add(later.position[i]));
        self.rotation *= later.rotation;
    }
}

/// An entity of a frame that a replay has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    /// Its page times [`BLOCK_SLOTS`](super::BLOCK_SLOTS), plus its lane.
    pub slot: u32,
    /// How far it was out.
    pub error: Misprediction,
    /// The serial number of the first publish that carried it.
    pub(super) serial: u64,
}
