//! Where an entity is.

use tnx_macros::{component, wide};

use crate::{Quat, Vec3};

/// An entity's position and rotation. Temporal, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Temporal, group = Logic, __lowers)]
#[derive(Default)]
pub struct Transform {
    /// In metres, from the origin of the world's cell. Y is up.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

#[wide]
impl Transform {
    /// At `position`, not rotated.
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
        }
    }
}

/// Where `offset` is in the world, if it is given in `frame`.
pub fn compose(frame: Transform, offset: Transform) -> Transform {
    Transform {
        position: frame.position + frame.rotation * offset.position,
        rotation: frame.rotation * offset.rotation,
    }
}
