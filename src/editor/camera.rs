//! The editor's own camera, which flies.

use tnx_core::{Camera, Transform};
use tnx_editor::Pose;
use tnx_editor::glam::{DQuat, DVec3, EulerRot};
use tnx_render::ui::egui::Vec2;

const RADIANS_PER_POINT: f64 = 0.004;

/// Just short of straight up or down.
const MAX_PITCH: f64 = 1.56;

pub(super) struct FlyCamera {
    eye: DVec3,
    yaw: f64,
    pitch: f64,
    /// How far away that is which it looks at. Every speed follows from this.
    distance: f64,
}

impl FlyCamera {
    pub fn new() -> Self {
        Self {
            eye: DVec3::ZERO,
            yaw: 0.0,
            pitch: -0.7,
            distance: 1.0,
        }
    }

    pub fn to_array(&self) -> [f64; 6] {
        [
            self.eye.x,
            self.eye.y,
            self.eye.z,
            self.yaw,
            self.pitch,
            self.distance,
        ]
    }

    pub fn set(&mut self, [x, y, z, yaw, pitch, distance]: [f64; 6]) {
        let eye = DVec3::new(x, y, z);
        *self = Self {
            eye,
            yaw,
            pitch,
            distance,
        };
    }

    fn rotation(&self) -> DQuat {
        DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn get(&self) -> Camera {
        let Transform { position, rotation } = Pose {
            position: self.eye,
            rotation: self.rotation(),
        }
        .into();
        Camera::new(position, rotation)
    }

    fn shift(&mut self, own: DVec3) {
        self.eye += self.rotation() * own;
    }

    /// Backs away from `centre` until a sphere of `radius` there is in view.
    pub fn frame(&mut self, centre: DVec3, radius: f64) {
        self.distance = (radius * 2.8).max(4.0);
        self.eye = centre + self.rotation() * DVec3::Z * self.distance;
    }

    pub fn look(&mut self, drag: Vec2) {
        self.yaw -= f64::from(drag.x) * RADIANS_PER_POINT;
        self.pitch =
            (self.pitch - f64::from(drag.y) * RADIANS_PER_POINT).clamp(-MAX_PITCH, MAX_PITCH);
    }

    pub fn orbit(&mut self, drag: Vec2) {
        self.shift(DVec3::NEG_Z * self.distance);
        self.look(drag);
        self.shift(DVec3::Z * self.distance);
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.shift(DVec3::new(-f64::from(drag.x), drag.y.into(), 0.0) * self.distance / 900.0);
    }

    /// A tenth closer for each step.
    pub fn zoom(&mut self, steps: f32) {
        let distance = (self.distance * 0.9_f64.powf(steps.into())).clamp(0.5, 20_000.0);
        self.shift(DVec3::Z * (distance - self.distance));
        self.distance = distance;
    }

    /// `way` is to the right, up in the world, and back, in seconds.
    pub fn fly(&mut self, way: DVec3) {
        let speed = self.distance.max(4.0) * 0.7;
        self.shift(way.with_y(0.0) * speed);
        self.eye.y += way.y * speed;
    }
}
