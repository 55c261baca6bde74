//! What every pass knows about one view, of a camera or of a shadow. The camera's eye is at the
//! origin of all its floats. Depth is reversed: 1 is nearest, and 0 farthest.

use bytemuck::{Pod, Zeroable};
use glam::{I64Vec3, Mat4, Vec2, Vec3, Vec4};

use crate::camera_view::{CameraView, in_world, metres};
use crate::timeline::Blend;
use crate::upload::Instances;

/// Metres from the eye at which a perspective starts. It has no end.
const NEAR: f32 = 0.05;

/// Metres from the eye at which an orthographic view ends.
const PARALLEL_FAR: f32 = 10_000.0;

/// Planes that face in. One of zeros bounds nothing.
pub(super) type Bounds = [Vec4; 13];

/// The rows of the matrix from the eye's space to clip space.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
    pub w: Vec4,
}

impl Projection {
    pub fn of(camera: &CameraView) -> Self {
        let half = camera.half_size();
        let forward = camera.forward();
        let (z, w) = match camera.is_parallel {
            true => ((-forward / PARALLEL_FAR).extend(1.0), Vec4::W),
            false => (Vec4::W * NEAR, forward.extend(0.0)),
        };
        Self {
            x: (camera.rotation * Vec3::X / half.x).extend(0.0),
            y: (camera.rotation * Vec3::Y / half.y).extend(0.0),
            z,
            w,
        }
    }

    /// A square perspective, with this tangent of half its angle.
    pub fn toward(forward: Vec3, tangent: f32) -> Self {
        let (up, right) = forward.any_orthonormal_pair();
        Self {
            x: (right / tangent).extend(0.0),
            y: (up / tangent).extend(0.0),
            z: Vec4::W * NEAR,
            w: forward.extend(0.0),
        }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_cols(self.x, self.y, self.z, self.w).transpose()
    }

    /// The planes around what it sees, facing in.
    pub fn bounds(&self) -> Bounds {
        let Self { x, y, z, w } = *self;
        let mut bounds = Bounds::default();
        bounds[..6].copy_from_slice(&[w + x, w - x, w + y, w - y, w - z, z].map(in_metres));
        bounds
    }
}

/// Scales a plane so that it gives distances. One at infinity gives a huge one.
pub(super) fn in_metres(plane: Vec4) -> Vec4 {
    plane / plane.truncate().length().max(1e-20)
}

/// As `View` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct View {
    clip_from_eye: Mat4,
    bounds: Bounds,
    right: Vec4,
    up: Vec4,
    forward: Vec4,
    anchor: [i32; 3],
    slots: u32,
    eye: Vec3,
    blend: f32,
    pixel: Vec2,
    snap_distance: f32,
    has_offsets: u32,
    is_parallel: u32,
    is_shadow: u32,
    smallest: f32,
    tick: u32,
    ticks_behind: f32,
    padding: [u32; 3],
}

impl View {
    pub fn new(camera: &CameraView, blend: Blend, instances: Instances<'_>) -> Self {
        let projection = Projection::of(camera);
        let anchor = in_world(camera.eye);
        let pixel = 2.0 * camera.half_height / camera.rect()[3] as f32;
        // Parallel lines all meet one point of the sky, so that view gets a narrow perspective's.
        let (sky, pixel) = match camera.is_parallel {
            true => (
                camera.half_size() / camera.half_height / 4.0,
                Vec2::X * pixel,
            ),
            false => (camera.half_size(), Vec2::Y * pixel),
        };
        Self {
            clip_from_eye: projection.matrix(),
            bounds: projection.bounds(),
            right: (camera.rotation * Vec3::X * sky.x).extend(0.0),
            up: (camera.rotation * Vec3::Y * sky.y).extend(0.0),
            forward: camera.forward().extend(0.0),
            anchor,
            slots: instances.layout.slots() as u32,
            eye: metres(camera.eye - I64Vec3::from(anchor.map(i64::from))),
            blend: blend.fraction,
            pixel,
            snap_distance: blend.snap_distance,
            has_offsets: instances.has_offsets.into(),
            is_parallel: camera.is_parallel.into(),
            tick: instances.tick as u32,
            ticks_behind: blend.ticks_behind,
            ..Self::zeroed()
        }
    }

    /// The view from a lamp at `position`, as far as its `range`.
    pub fn of_lamp(&self, projection: &Projection, position: Vec3, range: f32) -> Self {
        let mut bounds = projection.bounds();
        bounds[5] = (-projection.w.truncate()).extend(range);
        Self {
            clip_from_eye: projection.matrix(),
            bounds,
            eye: self.eye + position,
            is_parallel: 0,
            is_shadow: 1,
            ..*self
        }
    }

    /// The sun's view of the same scene. It picks levels of detail by their size in the camera's view, so that
    /// a shadow fits the surface that casts it.
    pub fn of_shadow(
        &self,
        projection: &Projection,
        bounds: Bounds,
        to_sun: Vec3,
        texel: f32,
    ) -> Self {
        Self {
            clip_from_eye: projection.matrix(),
            bounds,
            forward: (-to_sun).extend(0.0),
            is_parallel: 1,
            is_shadow: 1,
            smallest: texel / 2.0,
            ..*self
        }
    }
}
