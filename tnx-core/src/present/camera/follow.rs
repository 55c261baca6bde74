//! A camera that trails a moving thing.

use super::Camera;
use crate::{Angle, Data, Dt, Fixed32, Transform, Vec3, fx};

/// Metres behind its place beyond which the camera jumps there, as after a teleport.
const LONGEST_LAG: Fixed32 = fx!(50);

/// Trails a target. Keep it in a `#[local]` field of a construct, and in `scalar_update` pass what
/// [`follow`](Self::follow) returns to [`Context::show`](crate::Context::show).
#[derive(Clone, Copy, Debug, PartialEq, Data)]
pub struct FollowCamera {
    /// Where it wants to be, from the target. By default that is 8 m behind and 3 m up.
    pub offset: Vec3,
    /// What it looks at, from the target. By default that is 1 m up.
    pub aim: Vec3,
    /// How fast it catches up, as a rate per second: 8 by default. Zero keeps it rigid.
    pub stiffness: Fixed32,
    /// Whether `offset` and `aim` turn with the target's heading, as they do by default.
    pub turns: bool,
    eye: Option<Vec3>,
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self::new(Vec3::new(fx!(0), fx!(3), fx!(8)))
    }
}

impl FollowCamera {
    /// One that wants to be at `offset` from its target, where +Z is behind.
    pub fn new(offset: Vec3) -> Self {
        Self {
            offset,
            aim: Vec3::new(fx!(0), fx!(1), fx!(0)),
            stiffness: fx!(8),
            turns: true,
            eye: None,
        }
    }

    /// Moves toward its place for `dt`. The first call, and one that finds it over 50 m from
    /// there, jumps.
    pub fn follow(&mut self, target: Transform, dt: Dt) -> Camera {
        let back = target.rotation * Vec3::new(fx!(0), fx!(0), fx!(16));
        let yaw = match self.turns {
            true => Angle::atan2(back.x, back.z),
            false => Angle::ZERO,
        };
        let heading = super::turned(yaw, Angle::ZERO);
        let place = target.position + heading * self.offset;
        let lag = (self.eye.map(|eye| eye - place))
            .filter(|lag| self.stiffness > Fixed32::ZERO && lag.length() <= LONGEST_LAG)
            .map_or(Vec3::ZERO, |lag| lag.damp(self.stiffness, dt));
        let eye = *self.eye.insert(place + lag);
        Camera::looking_at(eye, target.position + heading * self.aim)
    }
}
