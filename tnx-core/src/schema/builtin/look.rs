//! How an entity is drawn.

use tnx_macros::component;

use crate::{Color, Mesh, Vec3};

/// How an entity with a `Transform` is drawn. Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Render, __lowers)]
pub struct Look {
    /// Its shape.
    pub mesh: Mesh,
    /// Its size along each of its own axes.
    pub scale: Vec3,
    /// Its colour, which tints a model. An alpha below 255 lets what is behind show through.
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
