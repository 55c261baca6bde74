//! A camera that circles a point. Whatever its fields hold, it yields a usable view.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::Vec3;

/// Radians from the top of the picture to the bottom.
pub(crate) const FIELD_OF_VIEW: f32 = FRAC_PI_4;

const MAX_PITCH: f32 = FRAC_PI_2 - 0.01;
const MIN_DISTANCE: f32 = 0.1;
const MAX_DISTANCE: f32 = 100_000.0;
const RADIANS_PER_PIXEL: f32 = 0.005;
const ZOOM_PER_STEP: f32 = 0.9;

/// Looks at `target` from a point on a sphere around it, with Y up and a vertical field of view of
/// 45 degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrbitCamera {
    /// The point looked at, in metres.
    pub target: [f32; 3],
    /// Metres from the target, between 0.1 and 100,000.
    pub distance: f32,
    /// Radians about Y. At zero the camera is on the target's +Z side, with +X to its right.
    pub yaw: f32,
    /// Radians above the horizon, short of straight up or down.
    pub pitch: f32,
}

impl Default for OrbitCamera {
    /// Frames a square of 100 m around the origin.
    fn default() -> Self {
        Self {
            target: [0.0; 3],
            distance: 110.0,
            yaw: 0.6,
            pitch: 0.5,
        }
    }
}

impl OrbitCamera {
    /// Turns the scene with a pointer that moved `dx` pixels right and `dy` down.
    pub fn drag(&mut self, dx: f32, dy: f32) {
        self.yaw = (self.yaw - finite_or(dx, 0.0) * RADIANS_PER_PIXEL) % TAU;
        self.pitch += finite_or(dy, 0.0) * RADIANS_PER_PIXEL;
        *self = self.within_limits();
    }

    /// Moves a tenth closer for each step of the wheel; negative steps move away.
    pub fn zoom(&mut self, steps: f32) {
        let factor = ZOOM_PER_STEP.powf(finite_or(steps, 0.0));
        self.distance = (self.distance * factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
    }

    pub(crate) fn within_limits(&self) -> Self {
        let default = Self::default();
        Self {
            target: self.target.map(|axis| finite_or(axis, 0.0)),
            distance: finite_or(self.distance, default.distance).clamp(MIN_DISTANCE, MAX_DISTANCE),
            yaw: finite_or(self.yaw, default.yaw),
            pitch: finite_or(self.pitch, default.pitch).clamp(-MAX_PITCH, MAX_PITCH),
        }
    }

    /// The unit vector from the target to the eye.
    pub(crate) fn backward(&self) -> Vec3 {
        let (up, level) = self.pitch.sin_cos();
        Vec3::new(level * self.yaw.sin(), up, level * self.yaw.cos())
    }
}

fn finite_or(value: f32, fallback: f32) -> f32 {
    if value.is_finite() { value } else { fallback }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wild_input_leaves_the_camera_within_its_limits() {
        let mut camera = OrbitCamera::default();
        camera.drag(f32::NAN, 1e9);
        camera.zoom(1e9);
        assert_eq!(camera.yaw, OrbitCamera::default().yaw);
        assert_eq!((camera.pitch, camera.distance), (MAX_PITCH, MIN_DISTANCE));
        camera.zoom(-1e9);
        assert_eq!(camera.distance, MAX_DISTANCE);
    }
}
