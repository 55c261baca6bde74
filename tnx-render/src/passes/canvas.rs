//! The textures that a picture is worked up in, for one size, format and quality.

use wgpu::{TextureFormat as Format, TextureUsages as Usage};

use super::bloom::Bloom;
use super::formats::{DEPTH_FORMAT, UNCOVERED_FORMAT, WEIGHTED_FORMAT};
use super::pipelines::Target;
use super::shadows::{MAX_CASCADES, ShadowMap};
use crate::gpu::Gpu;
use crate::output::size_of_view;

/// How much work goes into a picture.
#[derive(Clone, Copy)]
pub(crate) struct Quality {
    samples: u32,
    cascades: u32,
    largest_shadow_map: u32,
}

impl Quality {
    pub const FULL: Self = Self {
        samples: 4,
        cascades: MAX_CASCADES as u32,
        largest_shadow_map: 2048,
    };

    /// For the live frames of a software adapter, which cannot spare the time for more.
    pub const QUICK: Self = Self {
        samples: 1,
        cascades: 2,
        largest_shadow_map: 1024,
    };
}

/// A texture to draw on, and the multisampled one that is resolved into it, if any.
#[derive(Clone)]
pub(super) struct Attachment {
    pub resolved: wgpu::TextureView,
    samples: Option<wgpu::TextureView>,
}

/// Where a view comes among those that share the picture.
#[derive(Clone, Copy)]
pub(super) struct ViewOrder {
    pub is_first: bool,
    pub is_last: bool,
}

impl Attachment {
    pub fn describe(
        &self,
        blank: wgpu::Color,
        order: ViewOrder,
    ) -> Option<wgpu::RenderPassColorAttachment<'_>> {
        let resolves = self.samples.is_some() && order.is_last;
        Some(wgpu::RenderPassColorAttachment {
            view: self.samples.as_ref().unwrap_or(&self.resolved),
            depth_slice: None,
            resolve_target: resolves.then_some(&self.resolved),
            ops: wgpu::Operations {
                load: if order.is_first {
                    wgpu::LoadOp::Clear(blank)
                } else {
                    wgpu::LoadOp::Load
                },
                store: if resolves {
                    wgpu::StoreOp::Discard
                } else {
                    wgpu::StoreOp::Store
                },
            },
        })
    }
}

pub(crate) struct Canvas {
    pub(super) target: Target,
    color: Option<wgpu::TextureView>,
    pub(super) depth: wgpu::TextureView,
    pub(super) shadows: ShadowMap,
    /// The weighted sum of the see-through surfaces, and the share that they leave uncovered.
    /// They are made for the first picture that has any.
    layers: Option<[Attachment; 2]>,
    /// These too.
    bloom: Option<Bloom>,
    pub(super) lamp_shadows: ShadowMap,
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: [u32; 2], format: Format, quality: Quality) -> Self {
        let samples = quality.samples;
        let side = size[0].max(size[1]).next_power_of_two() * 2;
        Self {
            target: (format, samples),
            color: multisampled(gpu, size, format, samples),
            depth: gpu.texture("depth", size, DEPTH_FORMAT, samples, Usage::empty()),
            shadows: ShadowMap::new(
                gpu,
                side.clamp(256, quality.largest_shadow_map),
                quality.cascades,
            ),
            layers: None,
            bloom: None,
            lamp_shadows: ShadowMap::new(gpu, 1, 1),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        size_of_view(&self.depth)
    }

    pub(super) fn color(&self, picture: &wgpu::TextureView) -> Attachment {
        Attachment {
            resolved: picture.clone(),
            samples: self.color.clone(),
        }
    }

    pub(super) fn bloom(&mut self, gpu: &Gpu) -> Bloom {
        let size = self.size();
        (self
            .bloom
            .get_or_insert_with(|| Bloom::new(gpu, size, self.target.0)))
        .clone()
    }

    /// Makes room for this many of the lamps' shadow maps.
    pub(super) fn reserve_lamp_shadows(&mut self, gpu: &Gpu, layers: usize) {
        let side = self.shadows.side / 2;
        if layers > 0 && (self.lamp_shadows.side != side || self.lamp_shadows.layers.len() < layers)
        {
            self.lamp_shadows = ShadowMap::new(gpu, side, layers as u32);
        }
    }

    pub(super) fn layers(&mut self, gpu: &Gpu) -> [Attachment; 2] {
        let size = self.size();
        let samples = self.target.1;
        let layers = self.layers.get_or_insert_with(|| {
            [WEIGHTED_FORMAT, UNCOVERED_FORMAT].map(|format| Attachment {
                resolved: gpu.texture("layers", size, format, 1, Usage::TEXTURE_BINDING),
                samples: multisampled(gpu, size, format, samples),
            })
        });
        layers.clone()
    }
}

fn multisampled(
    gpu: &Gpu,
    size: [u32; 2],
    format: Format,
    samples: u32,
) -> Option<wgpu::TextureView> {
    (samples > 1).then(|| gpu.texture("samples", size, format, samples, Usage::empty()))
}
