//! All that lives on the device. When the device is lost, this is dropped and made again.

use tnx_core::host::Pool;

use crate::gpu::Gpu;
use crate::meshes::Meshes;
use crate::output::size_of_view;
use crate::passes::{Canvas, DrawInput, Passes, Quality};
use crate::scene_params::SceneParams;
use crate::ui::Painter;
use crate::upload::Uploader;

pub(super) struct Graphics {
    pub uploader: Uploader,
    pub meshes: Meshes,
    pub passes: Passes,
    pub ui: Painter,
    /// That of the live frames.
    canvas: Option<Canvas>,
    in_flight: Option<wgpu::SubmissionIndex>,
    pub gpu: Gpu,
}

impl Graphics {
    pub fn new(gpu: Gpu, pool: Pool) -> Self {
        let meshes = Meshes::new(&gpu);
        Self {
            uploader: Uploader::new(&gpu, pool),
            passes: Passes::new(&gpu, &meshes),
            meshes,
            ui: Painter::default(),
            canvas: None,
            in_flight: None,
            gpu,
        }
    }

    /// Draws a live frame, and returns the number of draw calls.
    pub fn draw_live(
        &mut self,
        commands: &mut wgpu::CommandEncoder,
        params: &SceneParams,
        (picture, format): (&wgpu::TextureView, wgpu::TextureFormat),
    ) -> u32 {
        let gpu = &self.gpu;
        let size = size_of_view(picture);
        let quality = if gpu.is_software() {
            Quality::QUICK
        } else {
            Quality::FULL
        };
        self.canvas.take_if(|old| old.size() != size);
        let canvas = (self.canvas).get_or_insert_with(|| Canvas::new(gpu, size, format, quality));
        let input = DrawInput {
            params,
            instances: self.uploader.instances(),
            table: &self.meshes.table,
        };
        self.passes.paint(gpu, commands, input, canvas, picture)
    }

    /// Draws at full quality, with every entity at its right place.
    pub fn draw_still(
        &mut self,
        commands: &mut wgpu::CommandEncoder,
        params: &SceneParams,
        picture: &wgpu::TextureView,
    ) {
        let size = size_of_view(picture);
        let format = picture.texture().format();
        let mut canvas = Canvas::new(&self.gpu, size, format, Quality::FULL);
        let mut input = DrawInput {
            params,
            instances: self.uploader.instances(),
            table: &self.meshes.table,
        };
        input.instances.has_offsets = false;
        (self.passes).paint(&self.gpu, commands, input, &mut canvas, picture);
    }

    /// Submits `commands`, and returns the submission before them.
    pub fn submit(&mut self, commands: wgpu::CommandEncoder) -> Option<wgpu::SubmissionIndex> {
        let submission = self.gpu.queue.submit([commands.finish()]);
        self.in_flight.replace(submission)
    }
}
