//! The cameras and lights of a frame. They travel with it, so that the Encoder can blend them
//! exactly as it blends the entities.

use crate::{Camera, EntityId, PointLight, Sky, Sun, Vec3};

/// A point light, and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// The entity that bears it.
    pub entity: EntityId,
    /// That entity's position.
    pub position: Vec3,
    /// The light.
    pub light: PointLight,
}

/// All that is drawn besides the entities.
#[derive(Debug, Default)]
pub struct Setting {
    /// One for each part of the screen, or none for the Encoder's own.
    pub cameras: Vec<Camera>,
    /// The sun.
    pub sun: Sun,
    /// The sky.
    pub sky: Sky,
    /// Sorted by entity.
    pub lamps: Vec<Lamp>,
}

impl Setting {
    /// Becomes a copy of `other`, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.cameras.clone_from(&other.cameras);
        self.lamps.clone_from(&other.lamps);
        (self.sun, self.sky) = (other.sun, other.sky);
    }
}
