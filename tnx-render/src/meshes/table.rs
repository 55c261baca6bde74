//! The meshes in use as the predicate pass sees them, and the indirect draws that it fills in.
//!
//! A bucket is a range of the visible list: the entities of one mesh, at one level of detail, that
//! are of one kind. Each part of that level is one draw of the bucket.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use tnx_core::Mesh;
use tnx_model::{Alpha, MAX_LEVELS};
use wgpu::BufferUsages as Usage;

use super::resident::Resident;
use super::usage::{KINDS, MIRRORED, SEE_THROUGH};
use crate::error::RenderError;
use crate::gpu::Gpu;

const BUCKETS_PER_MESH: usize = KINDS * MAX_LEVELS;

/// The size of `Bucket` in `cull.wgsl`, whose last word is its length.
const BUCKET_WORDS: usize = 3;

/// As `MeshRow` in `cull.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MeshRow {
    extent: [f32; 3],
    word: u32,
    half_size: [f32; 3],
    flags: u32,
    below_pixels: [f32; MAX_LEVELS.next_multiple_of(4)],
}

/// As `ClipRow` in `pose.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ClipRow {
    travel: [f32; 3],
    mesh: u32,
    id: u32,
    first: u32,
    frames: u32,
    stride: u32,
}

/// As `Draw` in `cull.wgsl`. The GPU fills in the counts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    batch: u32,
    bucket: u32,
    visible: [u32; 2],
}

/// How much of what is behind it a surface hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Coverage {
    Solid,
    Masked,
    SeeThrough,
}

/// How a solid surface is lit, from the dearest way to the cheapest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Shading {
    Full,
    /// It has no texture but its colour's, so half as much goes from a vertex to its pixels.
    Simple,
    /// It has none at all, and is so small on screen that its vertices are a few pixels apart.
    PerVertex,
}

/// The largest level that is lit at its vertices. Any larger, a dense crowd darkens, as most of those are in its shade.
const PER_VERTEX_PIXELS: f32 = 20.0;
/// The largest level of a character whose far side alone casts its shadow. Those are closed shapes.
const CLOSED_PIXELS: f32 = 64.0;

/// What decides a draw's pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Style {
    pub coverage: Coverage,
    pub is_cubes: bool,
    pub is_rigged: bool,
    pub shading: Shading,
    /// Whether the faces that are turned from a light cast all its shadow, which spares filling the others.
    pub casts_from_back: bool,
    /// The hash of a game's own material.
    pub material: Option<u64>,
    pub is_double_sided: bool,
    pub is_mirrored: bool,
}

pub(crate) struct Call {
    pub style: Style,
    model: Arc<Resident>,
    surface: usize,
    /// The byte at which its [`Draw`] starts.
    offset: u64,
}

impl Call {
    pub fn shader(&self) -> Option<&wgpu::ShaderModule> {
        Some(&self.model.material.as_ref()?.1)
    }
}

/// One mesh in use.
pub(super) struct Entry {
    pub word: u32,
    /// `None` while it loads.
    pub model: Option<Arc<Resident>>,
    /// Whether any entity of each kind uses it.
    pub uses: [bool; KINDS],
}

pub(crate) struct Table {
    pub rows: wgpu::Buffer,
    pub buckets: wgpu::Buffer,
    pub draws: wgpu::Buffer,
    /// Those of every rigged mesh, if there is one.
    pub clips: Option<wgpu::Buffer>,
    /// Those of one style are together.
    pub calls: Vec<Call>,
    words: Vec<u32>,
}

impl Table {
    /// Gives each draw its range of the visible list, with a stride of zero. An indirect draw's own
    /// first instance would do, but that is not among wgpu's default features.
    pub const RANGE_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: 0,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Uint32x2],
    };

    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<tnx_model::Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Unorm16x4, 5 => Snorm16x4, 6 => Uint32],
    };

    /// `entries` are sorted by word, except for the last, which stands for any other word.
    pub(super) fn new(gpu: &Gpu, entries: &[Entry]) -> Self {
        let mut rows = Vec::new();
        let mut draws = Vec::new();
        let mut calls = Vec::new();
        let mut clips = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let mut row = MeshRow {
                word: entry.word,
                ..MeshRow::zeroed()
            };
            if let Some(model) = &entry.model {
                let own = &model.loaded.model;
                row.extent = own.extent.into();
                row.half_size = own.half_size.unwrap_or(own.extent).into();
                row.flags = u32::from(own.rig.is_some()) | u32::from(model.material.is_some()) << 1;
                if let Some(rig) = &own.rig {
                    clips.extend(rig.clips.iter().map(|clip| ClipRow {
                        travel: clip.travel.into(),
                        mesh: entry.word,
                        id: clip.id,
                        first: clip.first,
                        frames: clip.frames,
                        stride: rig.stride,
                    }));
                }
                for (pixels, level) in row.below_pixels.iter_mut().zip(&model.levels).skip(1) {
                    *pixels = level.below_pixels;
                }
                for bucket in (0..KINDS * model.levels.len()).filter(|at| entry.uses[at % KINDS]) {
                    for part in &model.levels[bucket / KINDS].parts {
                        calls.push(Call {
                            style: style_of(model, part.surface, bucket),
                            model: Arc::clone(model),
                            surface: part.surface,
                            offset: size_of_val(draws.as_slice()) as u64,
                        });
                        draws.push(Draw {
                            index_count: part.indices.len() as u32,
                            first_index: part.indices.start,
                            batch: model.batch,
                            bucket: (index * BUCKETS_PER_MESH + bucket) as u32,
                            ..Draw::zeroed()
                        });
                    }
                }
            }
            rows.push(row);
        }
        // A buffer that is bound cannot be empty.
        draws.push(Draw {
            batch: 1,
            ..Draw::zeroed()
        });
        // Crowds come first, so that the ground under them is not lit in vain.
        calls.sort_by_key(|call| (!call.style.is_rigged, !call.style.is_cubes, call.style));
        let bucket_bytes = (rows.len() * BUCKETS_PER_MESH * BUCKET_WORDS * 4) as u64;
        Self {
            rows: gpu.buffer_of("meshes", &rows, Usage::STORAGE),
            buckets: gpu.buffer("buckets", bucket_bytes, Usage::STORAGE | Usage::COPY_SRC),
            draws: gpu.buffer_of(
                "draws",
                &draws,
                Usage::STORAGE | Usage::INDIRECT | Usage::VERTEX,
            ),
            clips: (!clips.is_empty()).then(|| gpu.buffer_of("clips", &clips, Usage::STORAGE)),
            calls,
            words: entries.iter().map(|entry| entry.word).collect(),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, call: &Call) {
        let range = call.offset + std::mem::offset_of!(Draw, visible) as u64;
        pass.set_bind_group(1, &call.model.surfaces[call.surface], &[]);
        pass.set_vertex_buffer(0, self.draws.slice(range..));
        if !call.style.is_cubes {
            pass.set_vertex_buffer(1, call.model.vertices.slice(..));
        }
        pass.set_index_buffer(call.model.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed_indirect(&self.draws, call.offset);
    }

    /// How many entities the last predicate pass put at each level of each mesh that had any.
    pub fn read_counts(&self, gpu: &Gpu) -> Result<Vec<(Mesh, [u32; MAX_LEVELS])>, RenderError> {
        let words = gpu.read_words(&self.buckets)?;
        let buckets: &[[[[u32; BUCKET_WORDS]; KINDS]; MAX_LEVELS]] = bytemuck::cast_slice(&words);
        let counts = (buckets.iter())
            .map(|levels| levels.map(|kinds| kinds.iter().map(|[.., count]| count).sum::<u32>()));
        let meshes = self.words.iter().copied().map(Mesh::from_bits).zip(counts);
        Ok(meshes
            .filter(|(_, counts)| *counts != [0; MAX_LEVELS])
            .collect())
    }
}

fn style_of(model: &Resident, surface: usize, bucket: usize) -> Style {
    let kind = bucket % KINDS;
    let own = &model.loaded.model;
    let surface = &own.surfaces[surface];
    let [color_map, other_maps @ ..] = &surface.textures;
    let pixels = model.levels[bucket / KINDS].below_pixels;
    let shading = if model.material.is_some() || other_maps.iter().any(Option::is_some) {
        Shading::Full
    } else if color_map.is_some() || surface.is_double_sided || pixels > PER_VERTEX_PIXELS {
        Shading::Simple
    } else {
        Shading::PerVertex
    };
    Style {
        coverage: match surface.alpha {
            _ if kind & SEE_THROUGH != 0 => Coverage::SeeThrough,
            Alpha::Blend => Coverage::SeeThrough,
            Alpha::Mask(_) => Coverage::Masked,
            Alpha::Opaque => Coverage::Solid,
        },
        is_cubes: model.batch > 1,
        material: model.material.as_ref().map(|(hash, _)| *hash),
        is_rigged: own.rig.is_some(),
        shading,
        casts_from_back: own.is_ground
            || (own.rig.is_some() && pixels <= CLOSED_PIXELS && !surface.is_double_sided),
        is_double_sided: surface.is_double_sided,
        is_mirrored: kind & MIRRORED != 0,
    }
}
