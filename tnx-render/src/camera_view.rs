//! One camera's part of the picture, and the way between its pixels and the world. The eye is kept
//! in integers and every float is relative to it, so precision is the same everywhere.

use glam::{I64Vec3, Quat, Vec2, Vec3, Vec4};
use tnx_core::{Camera, Fixed32, Lens, Unit32};

pub(crate) const STEPS_PER_METRE: f32 = (1 << 14) as f32;

/// A camera that turns further than this many radians in one frame has cut to another shot.
const CUT_ANGLE: f32 = 1.0;

/// What one camera shows, and where on the screen. Pixels count from the top left of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraView {
    /// In steps of a `Fixed32`, and wide enough for the difference of any two.
    pub(crate) eye: I64Vec3,
    pub(crate) rotation: Quat,
    /// Metres from the middle of the view to its top, 1 m from the eye.
    pub(crate) half_height: f32,
    pub(crate) is_parallel: bool,
    rect: [u32; 4],
}

impl CameraView {
    /// The views of `cameras` on a screen of `size` pixels, or that of `otherwise` if there are none.
    pub fn split(cameras: &[Camera], otherwise: &Camera, size: [u32; 2]) -> Vec<Self> {
        let [width, height] = size.map(|side| side.max(1));
        let left = width / 2;
        let top = height / 2;
        let right = width - left;
        let bottom = height - top;
        let first = [0, 0, left, top];
        let second = [left, 0, right, top];
        let rects: &[[u32; 4]] = match cameras.len() {
            0 => return vec![Self::of(otherwise, [0, 0, width, height])],
            // A screen one pixel wide or high cannot be split.
            _ if left == 0 || top == 0 => &[[0, 0, width, height]],
            1 => &[[0, 0, width, height]],
            2 if width >= height => &[[0, 0, left, height], [left, 0, right, height]],
            2 => &[[0, 0, width, top], [0, top, width, bottom]],
            3 => &[first, second, [0, top, width, bottom]],
            _ => &[
                first,
                second,
                [0, top, left, bottom],
                [left, top, right, bottom],
            ],
        };
        (cameras
            .iter()
            .zip(rects)
            .map(|(camera, rect)| Self::of(camera, *rect)))
        .collect()
    }

    fn of(camera: &Camera, rect: [u32; 4]) -> Self {
        let (half_height, is_parallel) = match camera.lens {
            Lens::Orthographic(height) => (height.to_num::<f32>().max(0.01) / 2.0, true),
            Lens::Perspective(angle) => {
                let degrees = angle.to_degrees().to_num::<f32>().abs().clamp(1.0, 170.0);
                ((degrees.to_radians() / 2.0).tan(), false)
            }
            _ => (std::f32::consts::FRAC_PI_8.tan(), false),
        };
        Self {
            eye: steps(camera.position),
            rotation: float_rotation(camera.rotation),
            half_height,
            is_parallel,
            rect,
        }
    }

    /// This view, `lag` of the way back to `previous`, unless it has cut from there.
    pub(crate) fn blended(mut self, previous: &Self, lag: f32, snap_distance: f32) -> Self {
        let back = previous.eye - self.eye;
        if metres(back).length() <= snap_distance
            && previous.rotation.angle_between(self.rotation) <= CUT_ANGLE
            && previous.is_parallel == self.is_parallel
        {
            self.eye += (back.as_vec3() * lag).round().as_i64vec3();
            self.rotation = self.rotation.lerp(previous.rotation, lag);
            self.half_height += (previous.half_height - self.half_height) * lag;
        }
        self
    }

    /// Its left, top, width and height, in pixels.
    pub fn rect(&self) -> [u32; 4] {
        self.rect
    }

    /// Whether `pixel` lies in it.
    pub fn contains(&self, pixel: [f32; 2]) -> bool {
        let (corner, size) = self.corner_and_size();
        let within = Vec2::from(pixel) - corner;
        within.cmpge(Vec2::ZERO).all() && within.cmplt(size).all()
    }

    /// Where the eye is.
    pub fn eye(&self) -> tnx_core::Vec3 {
        self.point_at(Vec3::ZERO)
    }

    /// Which way it faces. Unturned, it looks along -Z with Y up.
    pub fn rotation(&self) -> tnx_core::Quat {
        let [x, y, z, w] = self.rotation.to_array().map(Unit32::from_num);
        tnx_core::Quat::new(x, y, z, w)
    }

    /// The pixel at which `point` shows, which may lie outside [`rect`](Self::rect). A point behind
    /// the eye has none.
    pub fn project(&self, point: tnx_core::Vec3) -> Option<[f32; 2]> {
        let local = self.rotation.inverse() * metres(steps(point) - self.eye);
        let half = self.half_size() * if self.is_parallel { 1.0 } else { -local.z };
        let (corner, size) = self.corner_and_size();
        let pixel = corner + (Vec2::new(local.x, -local.y) / half + 1.0) * size / 2.0;
        (local.z < 0.0).then(|| pixel.into())
    }

    /// Where the line of sight through `pixel` starts, and its unit direction.
    pub fn ray(&self, pixel: [f32; 2]) -> (tnx_core::Vec3, tnx_core::Vec3) {
        let (start, direction) = self.ray_from_eye(pixel);
        let [x, y, z] = direction.to_array().map(Fixed32::from_num);
        (self.point_at(start), tnx_core::Vec3::new(x, y, z))
    }

    pub(crate) fn ray_from_eye(&self, pixel: [f32; 2]) -> (Vec3, Vec3) {
        let (corner, size) = self.corner_and_size();
        let at = ((Vec2::from(pixel) - corner) / size * 2.0 - 1.0) * self.half_size();
        let aside = self.rotation * Vec3::new(at.x, -at.y, 0.0);
        let forward = self.forward();
        match self.is_parallel {
            true => (aside, forward),
            false => (Vec3::ZERO, (forward + aside).normalize_or(forward)),
        }
    }

    /// The point `offset` metres from the eye, or the nearest that is in the world.
    pub(crate) fn point_at(&self, offset: Vec3) -> tnx_core::Vec3 {
        let point = (self.eye).saturating_add((offset * STEPS_PER_METRE).round().as_i64vec3());
        let [x, y, z] = in_world(point).map(Fixed32::from_bits);
        tnx_core::Vec3::new(x, y, z)
    }

    pub(crate) fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub(crate) fn half_size(&self) -> Vec2 {
        let (_, size) = self.corner_and_size();
        Vec2::new(size.x / size.y, 1.0) * self.half_height
    }

    fn corner_and_size(&self) -> (Vec2, Vec2) {
        let [x, y, width, height] = self.rect.map(|pixels| pixels as f32);
        (Vec2::new(x, y), Vec2::new(width, height))
    }
}

pub(crate) fn steps(point: tnx_core::Vec3) -> I64Vec3 {
    I64Vec3::from([point.x, point.y, point.z].map(|axis| i64::from(axis.to_bits())))
}

pub(crate) fn metres(steps: I64Vec3) -> Vec3 {
    steps.as_vec3() / STEPS_PER_METRE
}

/// The nearest point that a `Fixed32` can hold.
pub(crate) fn in_world(steps: I64Vec3) -> [i32; 3] {
    (steps.to_array()).map(|axis| axis.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// All zeros counts as the identity.
pub(crate) fn float_rotation(rotation: tnx_core::Quat) -> Quat {
    let parts = [rotation.x, rotation.y, rotation.z, rotation.w].map(|part| part.to_bits() as f32);
    Quat::from_vec4(Vec4::from(parts).normalize_or(Vec4::W))
}
