//! The sun's shadow map: a few square cascades, each around a further slice of the camera's view.

use glam::{I64Vec3, Vec2, Vec3, Vec4};

use super::formats::DEPTH_FORMAT;
use super::view::{Bounds, Projection};
use crate::camera_view::{CameraView, metres};
use crate::gpu::{Gpu, plain_texture};

pub(super) const MAX_CASCADES: usize = 4;

/// Each cascade ends this share of the way to the end of the next.
const SPLIT: f32 = 0.4;

/// Metres toward the sun from which things still cast into a cascade.
const CASTER_REACH: f32 = 1000.0;

/// Metres that the eye may travel before the grid of texels is laid afresh.
const GRID_REACH: f32 = 1000.0;

/// How far beside a point the shader may read.
const MARGIN_TEXELS: f32 = 4.0;

pub(super) struct Cascade {
    pub projection: Projection,
    /// The side of a texel, in metres.
    pub texel: f32,
    /// The depth in the view at which its slice ends.
    pub end: f32,
    /// Around what can shade that slice.
    pub casters: Bounds,
    /// The left, top, width and height of the texels that it can read.
    pub rect: [u32; 4],
}

pub(super) struct ShadowMap {
    pub side: u32,
    pub whole: wgpu::TextureView,
    pub layers: Vec<wgpu::TextureView>,
    /// For each view, a corner of its texels. They stay fixed in the world, or edges would crawl
    /// as the camera moves. Starting at the eye makes them the same anywhere in the world.
    origins: Vec<I64Vec3>,
}

impl ShadowMap {
    pub fn new(gpu: &Gpu, side: u32, cascades: u32) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let mut descriptor = plain_texture("shadows", [side; 2], DEPTH_FORMAT, usage);
        descriptor.size.depth_or_array_layers = cascades;
        let texture = gpu.device.create_texture(&descriptor);
        let view = |dimension, base_array_layer, count| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count: Some(count),
                ..Default::default()
            })
        };
        let layer = |layer| view(wgpu::TextureViewDimension::D2, layer, 1);
        Self {
            side,
            whole: view(wgpu::TextureViewDimension::D2Array, 0, cascades),
            layers: (0..cascades).map(layer).collect(),
            origins: Vec::new(),
        }
    }

    /// The cascades of view number `index`, which together reach `range` metres.
    pub fn fit(
        &mut self,
        index: usize,
        camera: &CameraView,
        to_sun: Vec3,
        range: f32,
    ) -> Vec<Cascade> {
        self.origins
            .resize(self.origins.len().max(index + 1), camera.eye);
        if metres(camera.eye - self.origins[index]).length() > GRID_REACH {
            self.origins[index] = camera.eye;
        }
        let travelled = metres(camera.eye - self.origins[index]);
        let (right, up) = to_sun.any_orthonormal_pair();
        let count = self.layers.len();
        let mut start = 0.0;
        let cascades = (1..=count).map(|nth| {
            let end = match camera.is_parallel {
                true => range * nth as f32 / count as f32,
                false => range * SPLIT.powi((count - nth) as i32),
            };
            let start = std::mem::replace(&mut start, end);
            let (depth, radius) = sphere_around(camera, start, end);
            // The margin is for snapping, and for the shader's filter.
            let centre = camera.forward() * depth;
            let radius = radius * 1.02;
            let texel = 2.0 * radius / self.side as f32;
            let row = |axis: Vec3| {
                let snapped = ((centre + travelled).dot(axis) / texel).round() * texel;
                axis.extend(travelled.dot(axis) - snapped) / radius
            };
            let projection = Projection {
                x: row(right),
                y: row(up),
                z: to_sun.extend(radius - centre.dot(to_sun)) / (2.0 * radius + CASTER_REACH),
                w: Vec4::W,
            };
            let slice = corners(camera, start, end);
            let margin = MARGIN_TEXELS * texel;
            let side = self.side as f32;
            let span = |row: Vec4| {
                let shares = slice.map(|at| row.dot(at.extend(1.0)) / 2.0 + 0.5);
                let texels = |share: f32, more: f32| (share * side + more).clamp(0.0, side) as u32;
                let first = texels(shares.into_iter().fold(1.0, f32::min), -MARGIN_TEXELS);
                let last = texels(shares.into_iter().fold(0.0, f32::max), MARGIN_TEXELS);
                (first, last.saturating_sub(first))
            };
            let ((left, width), (top, height)) = (span(projection.x), span(-projection.y));
            Cascade {
                projection,
                texel,
                end,
                casters: swept(slice, to_sun, margin),
                rect: [left, top, width, height],
            }
        });
        cascades.collect()
    }
}

/// The corners of a slice of a view. The bits of each one's place say right, up and far.
fn corners(camera: &CameraView, start: f32, end: f32) -> [Vec3; 8] {
    std::array::from_fn(|bits| {
        let depth = [start, end][bits >> 2];
        let side = Vec2::new((bits & 1) as f32, (bits >> 1 & 1) as f32) * 2.0 - 1.0;
        let half = camera.half_size() * if camera.is_parallel { 1.0 } else { depth };
        camera.rotation * (side * half).extend(-depth)
    })
}

/// The planes around a slice that is dragged toward the sun. Each side of that holds an edge of the slice.
fn swept(slice: [Vec3; 8], to_sun: Vec3, margin: f32) -> Bounds {
    let edges = [(0, 4), (1, 5), (2, 6), (3, 7), (4, 5), (4, 6)];
    let across =
        edges.map(|(from, to)| (slice[to] - slice[from]).cross(to_sun).normalize_or_zero());
    let normals = across.into_iter().flat_map(|it| [it, -it]).chain([to_sun]);
    let mut bounds = Bounds::default();
    for (plane, normal) in bounds.iter_mut().zip(normals) {
        let least = slice
            .iter()
            .map(|at| at.dot(normal))
            .fold(f32::MAX, f32::min);
        *plane = normal.extend(margin - least);
    }
    bounds
}

/// The depth and radius of the smallest sphere around a slice of a view. Turning the camera does
/// not change its size, and so not that of a texel.
fn sphere_around(camera: &CameraView, start: f32, end: f32) -> (f32, f32) {
    let corner = camera.half_size().length();
    let middle = (start + end) / 2.0;
    if camera.is_parallel {
        return (middle, corner.hypot(end - middle));
    }
    let depth = (middle * (1.0 + corner * corner)).min(end);
    (depth, (corner * end).hypot(end - depth))
}
