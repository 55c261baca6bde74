//! What every pass knows about the frame. The camera is at the origin of all its floats, so that
//! precision does not depend on where in the world it stands.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec4};

use crate::OrbitCamera;
use crate::camera::FIELD_OF_VIEW;
use crate::timeline::Blend;
use crate::upload::Instances;

const NEAR: f32 = 0.05;
const STEPS_PER_METRE: f64 = (1 << 14) as f64;

/// As `View` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct View {
    clip_from_eye: Mat4,
    sides: [Vec4; 4],
    right: Vec4,
    up: Vec4,
    forward: Vec4,
    anchor: [i32; 3],
    slots: u32,
    eye: Vec3,
    blend: f32,
    snap_distance: f32,
    has_offsets: u32,
    padding: [u32; 2],
}

impl View {
    pub fn new(
        camera: &OrbitCamera,
        size: [u32; 2],
        blend: Blend,
        instances: Instances<'_>,
    ) -> Self {
        let aspect = size[0] as f32 / size[1] as f32;
        let forward = -camera.backward();
        let right = forward.cross(Vec3::Y).normalize();
        let half_height = (FIELD_OF_VIEW / 2.0).tan();
        let clip_from_eye = directx::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, NEAR)
            * view::look_to_mat4(Vec3::ZERO, forward, Vec3::Y);
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_eye.row(row));

        // The cast saturates, and what is left over stays in `eye`.
        let target = camera.target.map(f64::from);
        let anchor = target.map(|axis| (axis * STEPS_PER_METRE) as i32);
        let rest = [0, 1, 2].map(|i| (target[i] - f64::from(anchor[i]) / STEPS_PER_METRE) as f32);
        Self {
            clip_from_eye,
            sides: [w + x, w - x, w + y, w - y].map(|side| side.truncate().normalize().extend(0.0)),
            right: (right * half_height * aspect).extend(0.0),
            up: (right.cross(forward) * half_height).extend(0.0),
            forward: forward.extend(0.0),
            anchor,
            slots: instances.layout.slots() as u32,
            eye: Vec3::from(rest) - forward * camera.distance,
            blend: blend.fraction,
            snap_distance: blend.snap_distance,
            has_offsets: instances.has_offsets.into(),
            padding: [0; 2],
        }
    }
}
