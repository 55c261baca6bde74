//! All that lives on the device. When the device is lost, this is dropped and made again.

use tnx_core::host::Pool;

use crate::gpu::Gpu;
use crate::meshes::Meshes;
use crate::output::{format_of_view, size_of_view};
use crate::passes::{Canvas, DrawInput, Passes, Quality};
use crate::scene_params::SceneParams;
use crate::ui::{Overlay, Painter};
use crate::upload::Uploader;

pub(super) struct Graphics {
    pub uploader: Uploader,
    pub meshes: Meshes,
    pub passes: Passes,
    ui: Painter,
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

    /// Draws the scene and then the UI, and returns the scene's number of draw calls. A still is drawn
    /// at full quality, with every entity at its right place.
    pub fn draw(
        &mut self,
        commands: &mut wgpu::CommandEncoder,
        mut params: SceneParams,
        overlay: &Overlay,
        picture: &wgpu::TextureView,
        is_still: bool,
    ) -> u32 {
        let gpu = &self.gpu;
        let (canvas, quality) = match is_still {
            true => (&mut None, Quality::FULL),
            false if gpu.is_software() => (&mut self.canvas, Quality::QUICK),
            false => (&mut self.canvas, Quality::FULL),
        };
        let size = size_of_view(picture);
        canvas.take_if(|old| old.size() != size);
        let canvas =
            canvas.get_or_insert_with(|| Canvas::new(gpu, size, format_of_view(picture), quality));
        self.meshes.light(&mut params);
        let mut input = DrawInput {
            params: &params,
            instances: self.uploader.instances(),
            table: &self.meshes.table,
        };
        input.instances.has_offsets &= !is_still;
        let draw_calls = self.passes.paint(gpu, commands, input, canvas, picture);
        self.ui.draw(gpu, commands, overlay, picture);
        draw_calls
    }

    /// Submits `commands`, and returns the submission before them.
    pub fn submit(&mut self, commands: wgpu::CommandEncoder) -> Option<wgpu::SubmissionIndex> {
        let submission = self.gpu.queue.submit([commands.finish()]);
        self.in_flight.replace(submission)
    }
}
