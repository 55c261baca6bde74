//! The GPU's share of a frame. For each view: cull and draw each shadow cascade, then cull for the
//! camera and draw what is solid, the sky, and what is see-through. The commands that the CPU
//! records are the same for any number of entities.

mod canvas;
mod cull;
mod lighting;
mod painting;
mod pipelines;
mod shadows;
mod view;

use crate::RenderError;
use crate::gpu::Gpu;
use crate::meshes::{Meshes, Table};
use crate::shot::Shot;
use crate::upload::Instances;
pub(crate) use canvas::{Canvas, Quality};
use cull::Cull;
use painting::Painting;
use pipelines::Pipelines;

const SCENE: &str = include_str!("scene.wgsl");
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Metres from the eye, and a quaternion.
pub type Pose = ([f32; 3], [f32; 4]);

/// What one picture shows.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub shot: &'a Shot,
    pub instances: Instances<'a>,
    pub table: &'a Table,
}

pub(crate) struct Passes {
    cull: Cull,
    pipelines: Pipelines,
    shadow_sampler: wgpu::Sampler,
    /// For the sky, which reads none.
    any_surface: wgpu::BindGroup,
    /// Writes land before a submission's first pass, so each view needs buffers of its own.
    uniforms: Vec<wgpu::Buffer>,
}

impl Passes {
    pub fn new(gpu: &Gpu, meshes: &Meshes) -> Self {
        Self {
            cull: Cull::new(gpu),
            pipelines: Pipelines::new(gpu, &meshes.surfaces.layout),
            shadow_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            any_surface: meshes.placeholder_surface().clone(),
            uniforms: Vec::new(),
        }
    }

    /// Draws `subject` onto `picture`, once in a submission, and returns the number of draw calls.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        subject: Subject<'_>,
        canvas: &mut Canvas,
        picture: &wgpu::TextureView,
    ) -> u32 {
        Painting::new(self, gpu, subject).paint(commands, canvas, picture)
    }

    /// The position and rotation of each entity in the visible list.
    pub fn read_visible(&self, gpu: &Gpu, table: &Table) -> Result<Vec<Pose>, RenderError> {
        let count: u32 = table
            .read_counts(gpu)?
            .iter()
            .flat_map(|(_, levels)| levels)
            .sum();
        let words = gpu.read_words(self.cull.visible())?;
        let list: &[[f32; cull::VISIBLE_BYTES as usize / 4]] = bytemuck::cast_slice(&words);
        let pose = |&[x, y, z, _, i, j, k, w, ..]: &[f32; 12]| ([x, y, z], [i, j, k, w]);
        Ok(list[..count as usize].iter().map(pose).collect())
    }
}
