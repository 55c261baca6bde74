//! The cameras and lights of a frame. They travel with it, so that the Encoder can blend them
//! exactly as it blends the entities.

use crate::{Bloom, Camera, EntityId, Particles, PointLight, Quat, Sky, Spot, Sun, Vec3};

/// A point light, and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// The entity that bears it.
    pub entity: EntityId,
    /// That entity's position.
    pub position: Vec3,
    /// The light.
    pub light: PointLight,
    /// Its cone, and the entity's rotation.
    pub spot: Option<(Spot, Quat)>,
    /// Whether it asks for shadows.
    pub has_shadows: bool,
}

/// Some particles that have been let go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    /// What they are like.
    pub particles: Particles,
    /// When.
    pub tick: u64,
    /// It differs from burst to burst.
    pub seed: u32,
    /// The type and the id of the notice that it came from.
    pub(crate) notice: Option<(u32, u64)>,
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
    /// The bloom, if there is any.
    pub bloom: Option<Bloom>,
    /// Those that may still be seen, oldest first.
    pub bursts: Vec<Burst>,
}

impl Setting {
    /// Becomes a copy of `other`, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.cameras.clone_from(&other.cameras);
        self.lamps.clone_from(&other.lamps);
        self.bursts.clone_from(&other.bursts);
        (self.sun, self.sky, self.bloom) = (other.sun, other.sky, other.bloom);
    }
}
