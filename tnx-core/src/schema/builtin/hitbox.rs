//! What spatial queries see of an entity.

use tnx_macros::{component, wide};

use crate::Fixed32;

/// A sphere around an entity's position. Spatial queries find the types that have this and a
/// `Transform`. Temporal, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Temporal, group = Logic, __lowers)]
#[derive(Default)]
pub struct Hitbox {
    /// In metres. Zero is a point, and so is a negative radius.
    pub radius: Fixed32,
}

#[wide]
impl Hitbox {
    /// A sphere of `radius` metres.
    pub const fn new(radius: Fixed32) -> Self {
        Self { radius }
    }
}
