//! Cameras, which constructs aim in Scalar Update. They are never simulation state, and they are in
//! fixed point, so they are as steady 100 km out as at the origin.

mod follow;

pub use follow::FollowCamera;

use crate::{Angle, Fixed32, Quat, Vec3, fx};

/// How a camera projects the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// Far things look smaller. This is the angle from the bottom of the view to the top, between
    /// 1 and 170 degrees.
    Perspective(Angle),
    /// Distance changes no size. This is the metres from the bottom of the view to the top.
    Orthographic(Fixed32),
}

/// A point of view, for [`Context::show`](crate::Context::show). Unturned, it looks along -Z with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where the eye is.
    pub position: Vec3,
    /// Which way it faces.
    pub rotation: Quat,
    /// A perspective of 45 degrees, unless it is changed.
    pub lens: Lens,
}

impl Camera {
    /// How many cameras can share the screen.
    pub const MAX_SHOWN: usize = 4;

    /// A camera with any position and rotation.
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self {
            position,
            rotation,
            lens: Lens::Perspective(Angle::from_degrees(fx!(45))),
        }
    }

    /// Looks out from `eye`, turned left by `yaw` and up by `pitch`, with a view of 70 degrees.
    pub fn first_person(eye: Vec3, yaw: Angle, pitch: Angle) -> Self {
        Self::new(eye, turned(yaw, pitch)).field_of_view(Angle::from_degrees(fx!(70)))
    }

    /// Looks at `target` from `distance` metres away, `pitch` above the horizon. At a `yaw` of zero
    /// it is on the target's +Z side.
    pub fn orbit(target: Vec3, distance: Fixed32, yaw: Angle, pitch: Angle) -> Self {
        let rotation = turned(yaw, Angle::ZERO - pitch);
        let back = Vec3::new(Fixed32::ZERO, Fixed32::ZERO, distance);
        Self::new(target + rotation * back, rotation)
    }

    /// Looks from `eye` at `target`, keeping level.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let way = target - eye;
        let yaw = Angle::atan2(-way.x, -way.z);
        let pitch = Angle::atan2(way.y, way.with_y(Fixed32::ZERO).length());
        Self::new(eye, turned(yaw, pitch))
    }

    /// The same camera, with a perspective of this angle from bottom to top.
    #[must_use]
    pub fn field_of_view(self, angle: Angle) -> Self {
        let lens = Lens::Perspective(angle);
        Self { lens, ..self }
    }

    /// The same camera, orthographic, and seeing `height` metres from bottom to top.
    #[must_use]
    pub fn orthographic(self, height: Fixed32) -> Self {
        let lens = Lens::Orthographic(height);
        Self { lens, ..self }
    }
}

fn turned(yaw: Angle, pitch: Angle) -> Quat {
    Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch)
}
