//! How an entity is drawn.

use smart_default::SmartDefault;
use tnx_macros::component;

use crate::{Color, Mesh, Vec3};

/// How an entity with a `Transform` is drawn. Volatile, unless `#[entity(tier = ..)]` lowers it.
///
/// The default is a white cube of 1 m.
#[component(tier = Volatile, group = Render, __lowers)]
#[derive(SmartDefault)]
pub struct Look {
    /// Its shape.
    pub mesh: Mesh,
    /// Its size along each of its own axes.
    #[default(Vec3::ONE)]
    pub scale: Vec3,
    /// Its colour, which tints a model. An alpha below 255 lets what is behind show through.
    pub color: Color,
}
