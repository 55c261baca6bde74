//! The drawing pass, for one format and sample count: the sky, the cubes, then the other meshes.
//! Depth is reversed, with 1 at the near plane and 0 infinitely far.

use super::SCENE;
use crate::gpu::Gpu;
use crate::mesh::{Meshes, Vertex};
use crate::output::size_of_view;

const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const LIGHT: &str = include_str!("light.wgsl");

pub(crate) struct Canvas {
    format: wgpu::TextureFormat,
    samples: u32,
    sky: wgpu::RenderPipeline,
    cubes: wgpu::RenderPipeline,
    meshes: wgpu::RenderPipeline,
    attachments: Option<Attachments>,
}

struct Attachments {
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

/// How one pipeline differs from the others.
#[derive(Default)]
struct Recipe<'a> {
    label: &'a str,
    source: &'a str,
    vertices: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    cull_mode: Option<wgpu::Face>,
    is_background: bool,
}

impl Canvas {
    pub(super) fn new(
        gpu: &Gpu,
        bindings: &wgpu::BindGroupLayout,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> Self {
        let layout = gpu.pipeline_layout(bindings);
        let build = |recipe: Recipe<'_>| recipe.build(gpu, &layout, format, samples);
        Self {
            format,
            samples,
            sky: build(Recipe {
                label: "sky",
                source: include_str!("sky.wgsl"),
                is_background: true,
                ..Recipe::default()
            }),
            // Mirroring flips a cube's winding, so its faces cannot be culled by it.
            cubes: build(Recipe {
                label: "cubes",
                source: include_str!("cubes.wgsl"),
                ..Recipe::default()
            }),
            meshes: build(Recipe {
                label: "meshes",
                source: include_str!("meshes.wgsl"),
                vertices: &[Some(Vertex::LAYOUT)],
                cull_mode: Some(wgpu::Face::Back),
                ..Recipe::default()
            }),
            attachments: None,
        }
    }

    /// Draws onto `target`, and returns the number of draw calls.
    pub(super) fn record(
        &mut self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        scene: &wgpu::BindGroup,
        meshes: &Meshes,
        target: &wgpu::TextureView,
    ) -> u32 {
        let size = size_of_view(target);
        (self.attachments).take_if(|old| size_of_view(&old.depth) != size);
        let attachments = self.attachments.get_or_insert_with(|| {
            let usage = wgpu::TextureUsages::empty();
            let texture = |label, format| gpu.texture(label, size, format, self.samples, usage);
            Attachments {
                depth: texture("depth", DEPTH_FORMAT),
                multisampled: (self.samples > 1).then(|| texture("samples", self.format)),
            }
        });
        let (view, resolve_target, store) = match &attachments.multisampled {
            Some(samples) => (samples, Some(target), wgpu::StoreOp::Discard),
            None => (target, None, wgpu::StoreOp::Store),
        };
        let load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("draw"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &attachments.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, scene, &[]);
        pass.set_pipeline(&self.sky);
        pass.draw(0..3, 0..1);

        pass.set_index_buffer(meshes.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_pipeline(&self.cubes);
        meshes.draw(&mut pass, 0);

        pass.set_vertex_buffer(0, meshes.vertices.slice(..));
        pass.set_pipeline(&self.meshes);
        (1..meshes.count).for_each(|mesh| meshes.draw(&mut pass, mesh));
        1 + meshes.count
    }
}

impl Recipe<'_> {
    fn build(
        &self,
        gpu: &Gpu,
        layout: &wgpu::PipelineLayout,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let module = &gpu.shader(self.label, &[SCENE, LIGHT, self.source]);
        (gpu.device).create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: self.vertices,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: self.cull_mode,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!self.is_background),
                depth_compare: Some(match self.is_background {
                    true => wgpu::CompareFunction::Always,
                    false => wgpu::CompareFunction::Greater,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: samples,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
