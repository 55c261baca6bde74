//! Draws an [`Overlay`] over a finished picture.

use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};

use super::overlay::{Overlay, Textures};
use crate::gpu::{Gpu, over};
use crate::output::{format_of_view, size_of_view};

/// It builds nothing on the device until there is something to draw.
#[derive(Default)]
pub(crate) struct Painter(Option<Ready>);

struct Ready {
    renderer: Renderer,
    format: wgpu::TextureFormat,
    uploaded: Textures,
}

impl Painter {
    /// `target` has one sample a pixel, and its texture's format or the sRGB form of that.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        overlay: &Overlay,
        target: &wgpu::TextureView,
    ) {
        if overlay.primitives.is_empty() {
            return;
        }
        let _span = tracing::trace_span!("draw UI").entered();
        let format = format_of_view(target);
        self.0.take_if(|ready| ready.format != format);
        // Dithering would speckle flat colours, which is all that most UI is.
        let options = RendererOptions {
            dithering: false,
            ..RendererOptions::default()
        };
        let ready = self.0.get_or_insert_with(|| Ready {
            renderer: Renderer::new(&gpu.device, format, options),
            format,
            uploaded: Textures::new(),
        });
        ready.upload(gpu, &overlay.textures);

        let screen = ScreenDescriptor {
            size_in_pixels: size_of_view(target),
            pixels_per_point: overlay.pixels_per_point,
        };
        let renderer = &mut ready.renderer;
        let primitives = &overlay.primitives;
        renderer.update_buffers(&gpu.device, &gpu.queue, commands, primitives, &screen);
        let pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("ui"),
            color_attachments: &[over(target)],
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), primitives, &screen);
    }
}

impl Ready {
    fn upload(&mut self, gpu: &Gpu, textures: &Textures) {
        for id in self.uploaded.keys().filter(|id| !textures.contains_key(id)) {
            self.renderer.free_texture(id);
        }
        for (id, (image, options)) in textures {
            if !(self.uploaded.get(id)).is_some_and(|(old, _)| Arc::ptr_eq(old, image)) {
                let whole = ImageDelta::full(egui::ImageData::Color(Arc::clone(image)), *options);
                (self.renderer).update_texture(&gpu.device, &gpu.queue, *id, &whole);
            }
        }
        self.uploaded.clone_from(textures);
    }
}
