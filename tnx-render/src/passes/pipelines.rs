//! The render pipelines. Each is built when it is first needed, since most games use few of them.

use std::collections::HashMap;

use wgpu::{BlendComponent, BlendFactor, CompareFunction, ShaderStages, TextureSampleType};

use super::formats::{DEPTH_FORMAT, SCENE, UNCOVERED_FORMAT, WEIGHTED_FORMAT};
use crate::gpu::{Gpu, READ, UNIFORM, buffer_binding, texture_binding};
use crate::meshes::{Coverage, Style, Table};

/// A target's format and samples a pixel.
pub(super) type Target = (wgpu::TextureFormat, u32);

/// What a pipeline draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Shadow(Style),
    Surface(Style, Target),
    Sky(Target),
    Composite(wgpu::TextureFormat),
}

pub(super) struct Pipelines {
    /// The view, the visible list, its tickets and the poses, which are group 0. A surface is group 1.
    pub scene: wgpu::BindGroupLayout,
    /// Group 2.
    pub lighting: wgpu::BindGroupLayout,
    pub composite: wgpu::BindGroupLayout,
    surface: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    built: HashMap<Job, wgpu::RenderPipeline>,
}

/// How one pipeline differs from the others.
struct PipelineDesc<'a> {
    module: wgpu::ShaderModule,
    groups: Vec<Option<&'a wgpu::BindGroupLayout>>,
    vertex: &'a str,
    constants: &'a [(&'a str, f64)],
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    fragment: Option<&'a str>,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    cull_mode: Option<wgpu::Face>,
    front_face: wgpu::FrontFace,
    depth: Option<wgpu::DepthStencilState>,
    samples: u32,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, surface: &wgpu::BindGroupLayout) -> Self {
        let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: buffer_binding(ty),
            count: None,
        };
        let scene = gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("scene"),
                entries: &[
                    entry(0, ShaderStages::VERTEX_FRAGMENT, UNIFORM),
                    entry(1, ShaderStages::VERTEX, READ),
                    entry(2, ShaderStages::VERTEX, READ),
                    entry(3, ShaderStages::VERTEX, READ),
                ],
            });
        let lighting = [
            buffer_binding(UNIFORM),
            wgpu::BindingType::Texture {
                sample_type: TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2Array,
                multisampled: false,
            },
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        ];
        let layer = texture_binding(TextureSampleType::Float { filterable: false });
        let sources = [
            SCENE,
            include_str!("shapes.wgsl"),
            include_str!("skin.wgsl"),
            include_str!("light.wgsl"),
            include_str!("surface.wgsl"),
        ];
        Self {
            scene,
            lighting: gpu.layout(ShaderStages::FRAGMENT, &lighting),
            composite: gpu.layout(ShaderStages::FRAGMENT, &[layer; 2]),
            surface: surface.clone(),
            module: gpu.shader("draw", &sources),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, job: Job) -> &wgpu::RenderPipeline {
        if !self.built.contains_key(&job) {
            let pipeline = self.desc(gpu, job).build(gpu);
            self.built.insert(job, pipeline);
        }
        &self.built[&job]
    }

    fn desc(&self, gpu: &Gpu, job: Job) -> PipelineDesc<'_> {
        const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] =
            &[Some(Table::RANGE_LAYOUT), Some(Table::VERTEX_LAYOUT)];
        let buffers = |style: Style| &BUFFERS[..if style.is_cubes { 1 } else { 2 }];
        let base = PipelineDesc {
            module: self.module.clone(),
            groups: vec![Some(&self.scene), Some(&self.surface), Some(&self.lighting)],
            vertex: "",
            constants: match job {
                Job::Shadow(style) | Job::Surface(style, _) if style.is_rigged => {
                    &[("IS_RIGGED", 1.0)]
                }
                _ => &[],
            },
            buffers: &[],
            fragment: None,
            targets: Vec::new(),
            cull_mode: None,
            front_face: wgpu::FrontFace::Ccw,
            depth: None,
            samples: 1,
        };
        match job {
            Job::Shadow(style) => {
                let (vertex, fragment) = match (style.is_cubes, style.coverage) {
                    (true, _) => ("cube_outline", None),
                    (false, Coverage::Masked) => ("mesh_vertex", Some("masked_shadow")),
                    (false, _) => ("mesh_outline", None),
                };
                let mut depth = depth(CompareFunction::Greater, true);
                depth.bias.slope_scale = -1.0;
                PipelineDesc {
                    groups: vec![Some(&self.scene), Some(&self.surface)],
                    vertex,
                    buffers: buffers(style),
                    fragment,
                    depth: Some(depth),
                    ..base
                }
            }
            Job::Surface(style, (format, samples)) => {
                let is_see_through = style.coverage == Coverage::SeeThrough;
                PipelineDesc {
                    vertex: if style.is_cubes {
                        "cube_vertex"
                    } else {
                        "mesh_vertex"
                    },
                    buffers: buffers(style),
                    fragment: Some(match (style.is_cubes, style.coverage) {
                        (true, Coverage::SeeThrough) => "see_through_cube",
                        (true, _) => "solid_cube",
                        (false, Coverage::Solid) => "solid_mesh",
                        (false, Coverage::Masked) => "masked_mesh",
                        (false, Coverage::SeeThrough) => "see_through_mesh",
                    }),
                    targets: match is_see_through {
                        true => vec![
                            blended(WEIGHTED_FORMAT, BlendFactor::One, BlendFactor::One),
                            blended(
                                UNCOVERED_FORMAT,
                                BlendFactor::Zero,
                                BlendFactor::OneMinusSrc,
                            ),
                        ],
                        false => vec![Some(format.into())],
                    },
                    // Mirroring flips a cube's winding, so its faces cannot be culled by it.
                    cull_mode: (!style.is_cubes && !style.is_double_sided)
                        .then_some(wgpu::Face::Back),
                    front_face: match style.is_mirrored {
                        true => wgpu::FrontFace::Cw,
                        false => wgpu::FrontFace::Ccw,
                    },
                    depth: Some(depth(CompareFunction::Greater, !is_see_through)),
                    samples,
                    ..base
                }
            }
            // It reads no surface, but with a layout of its own it loses the lights of the pass.
            Job::Sky((format, samples)) => PipelineDesc {
                vertex: "sky_vertex",
                fragment: Some("sky_fragment"),
                targets: vec![Some(format.into())],
                depth: Some(depth(CompareFunction::GreaterEqual, false)),
                samples,
                ..base
            },
            Job::Composite(format) => PipelineDesc {
                module: gpu.shader("composite", &[include_str!("composite.wgsl")]),
                groups: vec![Some(&self.composite)],
                vertex: "vertex",
                fragment: Some("fragment"),
                targets: vec![Some(wgpu::ColorTargetState {
                    format,
                    blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::COLOR,
                })],
                ..base
            },
        }
    }
}

fn depth(compare: CompareFunction, writes: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn blended(
    format: wgpu::TextureFormat,
    src_factor: BlendFactor,
    dst_factor: BlendFactor,
) -> Option<wgpu::ColorTargetState> {
    let color = BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    Some(wgpu::ColorTargetState {
        blend: Some(wgpu::BlendState {
            color,
            alpha: color,
        }),
        ..format.into()
    })
}

impl PipelineDesc<'_> {
    fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let layout = gpu.pipeline_layout(&self.groups);
        (gpu.device).create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment.unwrap_or(self.vertex)),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(self.vertex),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: self.constants,
                    ..Default::default()
                },
                buffers: self.buffers,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: self.cull_mode,
                front_face: self.front_face,
                ..Default::default()
            },
            depth_stencil: self.depth,
            multisample: wgpu::MultisampleState {
                count: self.samples,
                ..Default::default()
            },
            fragment: self.fragment.map(|entry| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &self.targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
