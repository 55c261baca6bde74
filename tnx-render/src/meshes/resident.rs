//! A model on the GPU.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use tnx_core::Mesh;
use tnx_model::{Level, Part};
use wgpu::BufferUsages as Usage;

use super::surfaces::{Surfaces, upload_image};
use crate::gpu::Gpu;
use crate::material;
use crate::models::Loaded;

/// The cube has no vertices: its shader makes them, for this many cubes in each instance.
/// `shapes.wgsl` has the same two numbers.
const CUBES_PER_BATCH: u32 = 256;
const VERTICES_PER_CUBE: u32 = 8;

/// The three faces at corner 7, where a corner's bits are its x, y and z. Each face fans out from
/// the corner that only it has, which therefore carries its flat normal.
const CUBE_INDICES: [u32; 18] = [1, 3, 7, 1, 7, 5, 2, 6, 7, 2, 7, 3, 4, 5, 7, 4, 7, 6];

pub(super) struct Resident {
    pub loaded: Arc<Loaded>,
    pub levels: Vec<Level>,
    /// How many entities one instance draws. Only for cubes is that over 1.
    pub batch: u32,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub surfaces: Vec<wgpu::BindGroup>,
    /// The hash of its own material, and the shader with that in it.
    pub material: Option<(u64, wgpu::ShaderModule)>,
}

impl Resident {
    pub fn new(
        gpu: &Gpu,
        surfaces: &mut Surfaces,
        mesh: Option<Mesh>,
        loaded: Arc<Loaded>,
    ) -> Self {
        let model = &loaded.model;
        let images: Vec<_> = (loaded.images.iter().map(|image| upload_image(gpu, image))).collect();
        // A buffer that is bound cannot be empty.
        let entries = model.rig.as_ref().map_or(&[[0; 4]][..], |rig| &rig.entries);
        let rig = gpu.buffer_of("rig", entries, Usage::STORAGE);
        let material = loaded.material.as_ref().map(|text| {
            let text = text.as_deref().unwrap_or(material::ERROR);
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
            (
                hash,
                gpu.shader("material", &[&material::whole_source(text)]),
            )
        });
        let mut resident = Self {
            material,
            levels: model.levels.clone(),
            batch: 1,
            vertices: gpu.buffer_of("vertices", &model.vertices, Usage::VERTEX),
            indices: gpu.buffer_of("indices", &model.indices, Usage::INDEX),
            surfaces: (model
                .surfaces
                .iter()
                .map(|it| surfaces.bind(gpu, it, &images, &rig)))
            .collect(),
            loaded,
        };
        if mesh == Some(Mesh::Cube) {
            let cube = |cube| CUBE_INDICES.map(|corner| cube * VERTICES_PER_CUBE + corner);
            let indices: Vec<u32> = (0..CUBES_PER_BATCH).flat_map(cube).collect();
            resident.indices = gpu.buffer_of("cubes", &indices, Usage::INDEX);
            resident.batch = CUBES_PER_BATCH;
            resident.levels[0].parts = vec![Part {
                surface: 0,
                indices: 0..indices.len() as u32,
            }];
        }
        resident
    }
}
