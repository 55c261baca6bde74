//! How an entity is drawn.

use tnx_macros::{Field, component};

use crate::{Color, Vec3};

/// A shape to draw. At scale 1 each is 1 m across.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum Mesh {
    /// A cube.
    #[default]
    Cube,
    /// A sphere.
    Sphere,
    /// A square that faces up.
    Plane,
}

/// How an entity with a `Transform` is drawn. Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Render, __lowers)]
pub struct Look {
    /// Its shape.
    pub mesh: Mesh,
    /// Its size along each of its own axes.
    pub scale: Vec3,
    /// Its colour.
    pub color: Color,
}

/// A white cube of 1 m.
impl Default for Look {
    fn default() -> Self {
        Self {
            mesh: Mesh::Cube,
            scale: Vec3::ONE,
            color: Color::WHITE,
        }
    }
}
