//! Materials on the GPU: a uniform buffer, five textures and the model's rig each, in one bind group.

use bytemuck::{Pod, Zeroable};
use tnx_model::{Alpha, Sampling, Surface, Wrap};
use wgpu::util::{DeviceExt, TextureDataOrder};

use crate::gpu::{Gpu, READ, UNIFORM, plain_texture, texture_binding};
use crate::models::Mipmaps;

/// As `Map` in `surface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MapUniform {
    matrix: [f32; 4],
    offset: [f32; 2],
    uv_set: u32,
    is_present: u32,
}

/// As `Surface` in `surface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SurfaceUniform {
    color: [f32; 4],
    emission: [f32; 3],
    cutoff: f32,
    finish: [f32; 2],
    normal_scale: f32,
    occlusion_strength: f32,
    has_finish: u32,
    is_blended: u32,
    is_unlit: u32,
    padding: u32,
    maps: [MapUniform; 5],
}

impl SurfaceUniform {
    fn of(surface: &Surface) -> Self {
        Self {
            color: surface.color,
            emission: surface.emission,
            cutoff: match surface.alpha {
                Alpha::Mask(cutoff) => cutoff,
                _ => -1.0,
            },
            finish: surface.finish.unwrap_or_default(),
            normal_scale: surface.normal_scale,
            occlusion_strength: surface.occlusion_strength,
            has_finish: surface.finish.is_some().into(),
            is_blended: (surface.alpha == Alpha::Blend).into(),
            is_unlit: surface.is_unlit.into(),
            padding: 0,
            maps: surface.textures.map(|texture| {
                texture.map_or(MapUniform::zeroed(), |texture| MapUniform {
                    matrix: texture.matrix.to_cols_array(),
                    offset: texture.offset.into(),
                    uv_set: texture.set,
                    is_present: 1,
                })
            }),
        }
    }
}

pub(crate) struct Surfaces {
    pub layout: wgpu::BindGroupLayout,
    /// Fills the place of a texture that a surface lacks.
    blank: wgpu::TextureView,
    samplers: Vec<(Sampling, wgpu::Sampler)>,
}

impl Surfaces {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let texture = texture_binding(wgpu::TextureSampleType::Float { filterable: true });
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let types = [vec![UNIFORM], [texture, sampler].repeat(5), vec![READ]].concat();
        let white = Mipmaps {
            size: [1, 1],
            levels: 1,
            bytes: vec![u8::MAX; 4],
            is_color: false,
        };
        Self {
            layout: gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &types),
            blank: upload_image(gpu, &white),
            samplers: Vec::new(),
        }
    }

    pub(super) fn bind(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        images: &[wgpu::TextureView],
        rig: &wgpu::Buffer,
    ) -> wgpu::BindGroup {
        let uniform = [SurfaceUniform::of(surface)];
        let uniform = gpu.buffer_of("surface", &uniform, wgpu::BufferUsages::UNIFORM);
        let samplers = (surface.textures)
            .map(|texture| self.sampler(gpu, texture.map(|it| it.sampling).unwrap_or_default()));
        let mut resources = vec![uniform.as_entire_binding()];
        for (texture, sampler) in surface.textures.iter().zip(&samplers) {
            let view = texture.map_or(&self.blank, |texture| &images[texture.image]);
            resources.push(wgpu::BindingResource::TextureView(view));
            resources.push(wgpu::BindingResource::Sampler(sampler));
        }
        resources.push(rig.as_entire_binding());
        gpu.group(&self.layout, resources)
    }

    fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
        if let Some((_, sampler)) = self.samplers.iter().find(|(known, _)| *known == sampling) {
            return sampler.clone();
        }
        let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let filter = |is_blocky| match is_blocky {
            true => wgpu::FilterMode::Nearest,
            false => wgpu::FilterMode::Linear,
        };
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: filter(sampling.is_blocky),
            min_filter: filter(sampling.is_blocky_afar),
            mipmap_filter: match sampling.lacks_mipmaps {
                true => wgpu::MipmapFilterMode::Nearest,
                false => wgpu::MipmapFilterMode::Linear,
            },
            // With exactly zero, a GPU would take every texture to be enlarged.
            lod_max_clamp: if sampling.lacks_mipmaps { 0.001 } else { 32.0 },
            anisotropy_clamp: if sampling.is_blocky || sampling.is_blocky_afar || gpu.is_software()
            {
                1
            } else {
                8
            },
            ..Default::default()
        });
        self.samplers.push((sampling, sampler.clone()));
        sampler
    }
}

pub(super) fn upload_image(gpu: &Gpu, image: &Mipmaps) -> wgpu::TextureView {
    let format = match image.is_color {
        true => wgpu::TextureFormat::Rgba8UnormSrgb,
        false => wgpu::TextureFormat::Rgba8Unorm,
    };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING;
    let mut descriptor = plain_texture("image", image.size, format, usage);
    descriptor.mip_level_count = image.levels;
    let order = TextureDataOrder::LayerMajor;
    let texture =
        (gpu.device).create_texture_with_data(&gpu.queue, &descriptor, order, &image.bytes);
    texture.create_view(&Default::default())
}
