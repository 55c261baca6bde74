//! A light that is part of a model.

use glam::Vec3;

/// Its place, colour and shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// In the model's own space.
    pub position: Vec3,
    /// Where it points, as a unit vector.
    pub direction: Vec3,
    /// Linear, at 1 m. A white surface that faces a light of 1 shows as white.
    pub color: Vec3,
    /// What it lights.
    pub reach: Reach,
}

/// What a lamp lights. Ranges are in metres, whatever the model's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// All around it.
    Sphere {
        /// Where it has faded to nothing.
        range: f32,
    },
    /// What it points at.
    Cone {
        /// Where it has faded to nothing.
        range: f32,
        /// The radians from its axis at which it starts to fade.
        inner: f32,
        /// Those at which it ends.
        outer: f32,
    },
    /// The whole world, evenly and from one direction.
    Everywhere,
}
