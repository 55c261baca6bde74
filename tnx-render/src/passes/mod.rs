//! The GPU's share of a frame: cull the instance buffers to a visible list, then draw that list.
//! The commands that the CPU records are the same for any number of entities.

mod canvas;
mod cull;
mod view;

use wgpu::BufferUsages as Usage;

use crate::gpu::{Gpu, READ, UNIFORM};
use crate::mesh::{Draw, Meshes};
use crate::timeline::Blend;
use crate::upload::Instances;
use crate::{OrbitCamera, RenderError};
pub(crate) use canvas::Canvas;
use cull::Cull;
use view::View;

const SCENE: &str = include_str!("scene.wgsl");

/// Metres from the eye, and a quaternion.
pub type Pose = ([f32; 3], [f32; 4]);

pub(crate) struct Passes {
    view: wgpu::Buffer,
    meshes: Meshes,
    cull: Cull,
    draw_bindings: wgpu::BindGroupLayout,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        let meshes = Meshes::built_in(gpu);
        let view_usage = Usage::UNIFORM | Usage::COPY_DST;
        Self {
            view: gpu.buffer("view", size_of::<View>() as u64, view_usage),
            cull: Cull::new(gpu, &meshes),
            meshes,
            draw_bindings: gpu.bindings(wgpu::ShaderStages::VERTEX, &[UNIFORM, READ, READ]),
        }
    }

    pub fn canvas(&self, gpu: &Gpu, format: wgpu::TextureFormat, samples: u32) -> Canvas {
        Canvas::new(gpu, &self.draw_bindings, format, samples)
    }

    /// Sets the view for this submission, and finds what is in it.
    pub fn cull(
        &mut self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        instances: Instances<'_>,
        camera: &OrbitCamera,
        blend: Blend,
        size: [u32; 2],
    ) {
        let view = View::new(camera, size, blend, instances);
        (gpu.queue).write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        (self.cull).record(gpu, commands, &self.view, instances, &self.meshes);
    }

    /// Draws what [`cull`](Self::cull) found, and returns the number of draw calls.
    pub fn draw(
        &self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        canvas: &mut Canvas,
        target: &wgpu::TextureView,
    ) -> u32 {
        let buffers = [&self.view, &self.meshes.draws, self.cull.visible()];
        let scene = gpu.bind(&self.draw_bindings, &buffers);
        canvas.record(gpu, commands, &scene, &self.meshes, target)
    }

    /// The position and rotation of each entity in the visible list.
    pub fn read_visible(&self, gpu: &Gpu) -> Result<Vec<Pose>, RenderError> {
        let count: u32 = self.read_visible_counts(gpu)?.iter().sum();
        let words = gpu.read_words(self.cull.visible())?;
        let list: &[[f32; cull::VISIBLE_BYTES as usize / 4]] = bytemuck::cast_slice(&words);
        let pose = |&[x, y, z, _, i, j, k, w, ..]: &[f32; 12]| ([x, y, z], [i, j, k, w]);
        Ok(list[..count as usize].iter().map(pose).collect())
    }

    pub fn read_visible_counts(&self, gpu: &Gpu) -> Result<Vec<u32>, RenderError> {
        let words = gpu.read_words(&self.meshes.draws)?;
        let draws: &[Draw] = bytemuck::cast_slice(&words);
        Ok(draws.iter().map(|draw| draw.visible_count).collect())
    }
}
