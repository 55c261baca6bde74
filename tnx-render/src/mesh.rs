//! The built-in meshes, in the order of their numbers. Each fits in a cube of 1 m about its origin.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};

use crate::gpu::Gpu;

/// The cube has no vertices: its shader makes them, for this many cubes in each instance.
/// `cubes.wgsl` has the same two numbers.
const CUBES_PER_BATCH: u32 = 256;
const VERTICES_PER_CUBE: u32 = 8;

/// The three faces at corner 7, where a corner's bits are its x, y and z. Each face fans out from
/// the corner that only it has, which therefore carries its flat colour.
const CUBE_INDICES: [u32; 18] = [1, 3, 7, 1, 7, 5, 2, 6, 7, 2, 7, 3, 4, 5, 7, 4, 7, 6];

const SPHERE_RINGS: u32 = 12;
const SPHERE_SEGMENTS: u32 = 24;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    /// Tells the shader whose instances to read. An indirect draw's own first instance would do,
    /// but that is not among wgpu's default features.
    mesh: u32,
}

impl Vertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint32],
    };
}

/// One mesh's indirect draw, as `Draw` in `scene.wgsl`. The GPU fills in the counts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    batch: u32,
    first_visible: u32,
    pub visible_count: u32,
}

/// Every mesh, in one vertex buffer and one index buffer.
pub(crate) struct Meshes {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub draws: wgpu::Buffer,
    pub count: u32,
}

impl Meshes {
    pub fn built_in(gpu: &Gpu) -> Self {
        let (mut vertices, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for (mesh, shape) in (0..).zip([cubes(), sphere(), plane()]) {
            draws.push(Draw {
                index_count: shape.indices.len() as u32,
                first_index: indices.len() as u32,
                batch: shape.batch,
                ..Draw::zeroed()
            });
            let base = vertices.len() as u32;
            indices.extend(shape.indices.iter().map(|index| base + index));
            vertices.extend(shape.points.iter().map(|&(position, normal)| Vertex {
                position,
                normal,
                mesh,
            }));
        }
        use wgpu::BufferUsages as Usage;
        let draw_usage = Usage::INDIRECT | Usage::STORAGE | Usage::COPY_SRC;
        Self {
            vertices: gpu.buffer_of("vertices", &vertices, Usage::VERTEX),
            indices: gpu.buffer_of("indices", &indices, Usage::INDEX),
            draws: gpu.buffer_of("draws", &draws, draw_usage),
            count: draws.len() as u32,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, mesh: u32) {
        pass.draw_indexed_indirect(&self.draws, u64::from(mesh) * size_of::<Draw>() as u64);
    }
}

struct Shape {
    /// Positions and normals.
    points: Vec<([f32; 3], [f32; 3])>,
    indices: Vec<u32>,
    /// How many entities one instance draws.
    batch: u32,
}

fn cubes() -> Shape {
    let cube = |cube| CUBE_INDICES.map(|corner| cube * VERTICES_PER_CUBE + corner);
    Shape {
        points: Vec::new(),
        indices: (0..CUBES_PER_BATCH).flat_map(cube).collect(),
        batch: CUBES_PER_BATCH,
    }
}

fn sphere() -> Shape {
    let (mut points, mut indices) = (Vec::new(), Vec::new());
    for ring in 0..=SPHERE_RINGS {
        let (radius, y) = (PI * ring as f32 / SPHERE_RINGS as f32).sin_cos();
        for segment in 0..SPHERE_SEGMENTS {
            let (x, z) = (TAU * segment as f32 / SPHERE_SEGMENTS as f32).sin_cos();
            let normal = [x * radius, y, z * radius];
            points.push((normal.map(|axis| axis / 2.0), normal));
            if ring < SPHERE_RINGS {
                let at = |down, along| {
                    (ring + down) * SPHERE_SEGMENTS + (segment + along) % SPHERE_SEGMENTS
                };
                indices.extend([at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1)]);
            }
        }
    }
    Shape {
        points,
        indices,
        batch: 1,
    }
}

/// A level square, seen from above and from below.
fn plane() -> Shape {
    let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
    let side = |up| corners.map(|(x, z)| ([x, 0.0, z], [0.0, up, 0.0]));
    Shape {
        points: [side(1.0), side(-1.0)].concat(),
        indices: vec![0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6],
        batch: 1,
    }
}
