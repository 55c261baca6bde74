//! The bursts that one view can see, as `particles.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use tnx_core::publish::Burst;
use tnx_core::{Fixed32, TICK_RATE};

use super::view::Projection;
use crate::camera_view::{CameraView, metres, steps};
use crate::color::linear;

/// As in `particles.wgsl`. An instance as small as one particle would leave most of a GPU's lanes idle.
pub(super) const PER_INSTANCE: u32 = 32;

/// As `Burst` there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BurstRow {
    position: Vec3,
    radius: f32,
    velocity: Vec3,
    scatter: f32,
    gravity: Vec3,
    drag: f32,
    colors: [Vec4; 2],
    size: [f32; 2],
    duration: f32,
    life: f32,
    age: f32,
    glow: f32,
    seed: u32,
    count: u32,
    first: u32,
    padding: [u32; 3],
}

/// The rows for the picture of the time `behind` ticks before `tick`, and how many instances draw them.
pub(super) fn rows(
    bursts: &[Burst],
    camera: &CameraView,
    tick: u64,
    behind: f32,
) -> (Vec<BurstRow>, u32) {
    let bounds = Projection::of(camera).bounds();
    let number = |value: Fixed32| value.to_num::<f32>().max(0.0);
    let mut rows = Vec::new();
    let mut instances = 0;
    for burst in bursts
        .iter()
        .filter(|burst| burst.tick <= tick && burst.particles.count > 0)
    {
        let own = &burst.particles;
        let row = BurstRow {
            position: metres(steps(own.position) - camera.eye),
            radius: number(own.radius),
            velocity: metres(steps(own.velocity)),
            scatter: number(own.scatter),
            gravity: metres(steps(own.gravity)),
            drag: number(own.drag),
            colors: own
                .color
                .map(|color| linear(color).extend(f32::from(color.channels()[3]) / 255.0)),
            size: own.size.map(number),
            duration: number(own.duration),
            life: number(own.life),
            age: ((tick - burst.tick) as f32 - behind) / TICK_RATE as f32,
            glow: number(own.glow),
            seed: burst.seed,
            count: own.count,
            first: instances,
            padding: [0; 3],
        };
        let flown = row.age.clamp(0.0, row.life);
        let speed = row.velocity.length() + row.scatter + row.gravity.length() * flown / 2.0;
        let reach = row.radius + speed * flown + row.size[0].max(row.size[1]);
        let is_in_sight = bounds
            .iter()
            .all(|plane| plane.dot(row.position.extend(1.0)) > -reach);
        if is_in_sight && row.life > 0.0 && row.age < row.duration + row.life {
            instances += row.count.div_ceil(PER_INSTANCE);
            rows.push(row);
        }
    }
    (rows, instances)
}
