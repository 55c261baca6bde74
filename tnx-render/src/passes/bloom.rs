//! The textures of the bloom, and the order of its passes.

use wgpu::{TextureFormat as Format, TextureUsages as Usage, TextureView};

use crate::gpu::Gpu;

const FORMAT: Format = Format::Rgba16Float;

/// The chain ends at about this many texels down the picture, so a halo is the same share of any.
const SMALLEST: u32 = 12;

#[derive(Clone)]
pub(super) struct Bloom {
    /// What the scene is drawn on, in place of the picture.
    pub scene: TextureView,
    /// Each half as large as the one before.
    levels: Vec<TextureView>,
    pub sampler: wgpu::Sampler,
}

impl Bloom {
    /// The one entry point that adds to its target.
    pub const UP: &str = "up";

    pub fn new(gpu: &Gpu, size: [u32; 2], format: Format) -> Self {
        let count = (size[1] / SMALLEST).max(4).ilog2();
        let level = |nth: u32| size.map(|side| side.div_ceil(1 << nth));
        Self {
            scene: gpu.texture("scene", size, format, 1, Usage::TEXTURE_BINDING),
            levels: Vec::from_iter(
                (1..=count)
                    .map(|nth| gpu.texture("bloom", level(nth), FORMAT, 1, Usage::TEXTURE_BINDING)),
            ),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    /// What each level counts for.
    pub fn share(&self) -> f32 {
        (self.levels.len() as f32).recip()
    }

    /// Each pass's entry point, source and target. The last draws on `picture`.
    pub fn passes<'a>(
        &'a self,
        picture: &'a TextureView,
    ) -> impl Iterator<Item = (&'static str, &'a TextureView, &'a TextureView)> {
        let pairs = || self.levels.array_windows();
        let down = pairs().map(|[large, small]| ("down", large, small));
        let up = pairs().rev().map(|[large, small]| (Self::UP, small, large));
        let first = ("extract", &self.scene, &self.levels[0]);
        let last = ("mixed", &self.levels[0], picture);
        std::iter::once(first).chain(down).chain(up).chain([last])
    }
}
