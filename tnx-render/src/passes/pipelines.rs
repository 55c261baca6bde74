//! The render pipelines. Each is built when it is first needed, since most games use few of them.

use std::collections::HashMap;

use wgpu::{BlendComponent, BlendFactor, CompareFunction, ShaderStages, TextureSampleType};

use super::bloom::Bloom;
use super::formats::{DEPTH_FORMAT, SCENE, UNCOVERED_FORMAT, WEIGHTED_FORMAT};
use crate::gpu::{Gpu, READ, UNIFORM, texture_binding};
use crate::meshes::{Coverage, Shading, Style, Table};

/// A target's format and samples a pixel.
pub(super) type Target = (wgpu::TextureFormat, u32);

/// What a pipeline draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Shadow(Style),
    Surface(Style, Target),
    Sky(Target),
    Composite(wgpu::TextureFormat),
    Particles(Target),
    /// An entry point of `bloom.wgsl`.
    Bloom(&'static str, wgpu::TextureFormat),
}

impl Job {
    fn style(self) -> Option<Style> {
        match self {
            Self::Shadow(style) | Self::Surface(style, _) => Some(style),
            _ => None,
        }
    }
}

pub(super) struct Pipelines {
    /// The view, the visible list, its tickets, the poses and the extras, which are group 0. A surface is group 1.
    pub scene: wgpu::BindGroupLayout,
    /// Group 2.
    pub lighting: wgpu::BindGroupLayout,
    pub composite: wgpu::BindGroupLayout,
    pub bloom: wgpu::BindGroupLayout,
    pub bursts: wgpu::BindGroupLayout,
    surface: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    built: HashMap<Job, wgpu::RenderPipeline>,
}

/// How one pipeline differs from the others.
struct PipelineDesc<'a> {
    module: wgpu::ShaderModule,
    groups: Vec<Option<&'a wgpu::BindGroupLayout>>,
    vertex: &'a str,
    fragment: Option<&'a str>,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    cull_mode: Option<wgpu::Face>,
    depth: Option<wgpu::DepthStencilState>,
    samples: u32,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, surface: &wgpu::BindGroupLayout) -> Self {
        let scene = gpu.layout(
            ShaderStages::VERTEX_FRAGMENT,
            &[UNIFORM, READ, READ, READ, READ, READ],
        );
        let depths = wgpu::BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let lighting = [
            UNIFORM,
            depths,
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            depths,
        ];
        let layer = texture_binding(TextureSampleType::Float { filterable: false });
        let bloom = [
            texture_binding(TextureSampleType::Float { filterable: true }),
            texture_binding(TextureSampleType::Float { filterable: true }),
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            UNIFORM,
        ];
        Self {
            scene,
            lighting: gpu.layout(ShaderStages::VERTEX_FRAGMENT, &lighting),
            composite: gpu.layout(ShaderStages::FRAGMENT, &[layer; 2]),
            surface: surface.clone(),
            bloom: gpu.layout(ShaderStages::FRAGMENT, &bloom),
            bursts: gpu.layout(ShaderStages::VERTEX, &[UNIFORM, READ]),
            module: gpu.shader("draw", &[&crate::material::whole_source("")]),
            built: HashMap::new(),
        }
    }

    /// `material` is the shader of a job that has one of its own.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        job: Job,
        material: Option<&wgpu::ShaderModule>,
    ) -> &wgpu::RenderPipeline {
        if !self.built.contains_key(&job) {
            let mut desc = self.desc(gpu, job);
            desc.module = material.cloned().unwrap_or(desc.module);
            let pipeline = desc.build(gpu, job.style());
            self.built.insert(job, pipeline);
        }
        &self.built[&job]
    }

    /// Drops those of the materials that `table` no longer has, as each edit makes a new one.
    pub fn prune(&mut self, table: &Table) {
        let is_used = |own| table.calls.iter().any(|it| it.style.material == Some(own));
        let material = |job: &Job| job.style()?.material;
        self.built
            .retain(|job, _| material(job).is_none_or(is_used));
    }

    fn desc(&self, gpu: &Gpu, job: Job) -> PipelineDesc<'_> {
        let base = PipelineDesc {
            module: self.module.clone(),
            groups: vec![Some(&self.scene), Some(&self.surface), Some(&self.lighting)],
            vertex: "vertex",
            fragment: Some("fragment"),
            targets: Vec::new(),
            cull_mode: None,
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
                    fragment,
                    cull_mode: style.casts_from_back.then_some(wgpu::Face::Front),
                    depth: Some(depth),
                    ..base
                }
            }
            Job::Surface(style, (format, samples)) => {
                let is_see_through = style.coverage == Coverage::SeeThrough;
                let (vertex, fragment) = match (style.is_cubes, style.coverage, style.shading) {
                    (true, Coverage::SeeThrough, _) => ("cube_vertex", "see_through_cube"),
                    (true, ..) => ("cube_vertex", "solid_cube"),
                    (_, Coverage::Masked, _) => ("mesh_vertex", "masked_mesh"),
                    (_, Coverage::SeeThrough, _) => ("mesh_vertex", "see_through_mesh"),
                    (.., Shading::Full) => ("mesh_vertex", "solid_mesh"),
                    (.., Shading::Simple) => ("simple_vertex", "simple_mesh"),
                    (.., Shading::PerVertex) => ("lit_vertex", "lit_mesh"),
                };
                PipelineDesc {
                    vertex,
                    fragment: Some(fragment),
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
            Job::Particles((format, samples)) => PipelineDesc {
                module: gpu.shader("particles", &[SCENE, include_str!("particles.wgsl")]),
                groups: vec![Some(&self.bursts)],
                targets: vec![Some(wgpu::ColorTargetState {
                    format,
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::COLOR,
                })],
                depth: Some(depth(CompareFunction::Greater, false)),
                samples,
                ..base
            },
            Job::Bloom(fragment, format) => PipelineDesc {
                module: gpu.shader("bloom", &[include_str!("bloom.wgsl")]),
                groups: vec![Some(&self.bloom)],
                fragment: Some(fragment),
                targets: vec![match fragment {
                    Bloom::UP => blended(format, BlendFactor::One, BlendFactor::One),
                    _ => Some(format.into()),
                }],
                ..base
            },
            Job::Composite(format) => PipelineDesc {
                module: gpu.shader("composite", &[include_str!("composite.wgsl")]),
                groups: vec![Some(&self.composite)],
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
    /// Only one with a `style` draws meshes, and so has vertex buffers and constants.
    fn build(self, gpu: &Gpu, style: Option<Style>) -> wgpu::RenderPipeline {
        let buffers = [Some(Table::RANGE_LAYOUT), Some(Table::VERTEX_LAYOUT)];
        let buffers = &buffers[..style.map_or(0, |style| if style.is_cubes { 1 } else { 2 })];
        let constants = style.map(|style| {
            [
                ("IS_RIGGED", f64::from(style.is_rigged)),
                ("HAS_MATERIAL", f64::from(style.material.is_some())),
            ]
        });
        let options = wgpu::PipelineCompilationOptions {
            constants: constants.as_slice().as_flattened(),
            ..Default::default()
        };
        let layout = gpu.pipeline_layout(&self.groups);
        (gpu.device).create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment.unwrap_or(self.vertex)),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(self.vertex),
                compilation_options: options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: self.cull_mode,
                front_face: match style.is_some_and(|style| style.is_mirrored) {
                    true => wgpu::FrontFace::Cw,
                    false => wgpu::FrontFace::Ccw,
                },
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
                compilation_options: options.clone(),
                targets: &self.targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
