//! An sRGB texture that can be drawn to and read back.

use image::RgbaImage;

use crate::error::RenderError;
use crate::gpu::Gpu;

pub(crate) struct Picture {
    pub view: wgpu::TextureView,
}

impl Picture {
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::COPY_SRC;
        Self {
            view: gpu.texture("picture", size, Self::FORMAT, 1, usage),
        }
    }

    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage, RenderError> {
        let texture = self.view.texture();
        let width = texture.width();
        let height = texture.height();
        let pitch = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let padded = gpu.read(u64::from(pitch * height), |commands, buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(pitch),
                ..Default::default()
            };
            let into = wgpu::TexelCopyBufferInfo { buffer, layout };
            commands.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        })?;
        let mut image = RgbaImage::new(width, height);
        let rows = image.chunks_exact_mut(width as usize * 4);
        for (row, padded) in rows.zip(padded.chunks_exact(pitch as usize)) {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }
}
