//! Records the passes of one picture. Its views take turns with one visible list and one shadow map.

use wgpu::{BindingResource, Color, CommandEncoder, LoadOp, RenderPass, StoreOp};

use super::bloom::Bloom;
use super::canvas::{Canvas, ViewOrder};
use super::cull::{Cull, VISIBLE_BYTES};
use super::lighting::Lighting;
use super::particles;
use super::pipelines::{Job, Pipelines};
use super::posing::Posing;
use super::shadows::MAX_CASCADES;
use super::timer::{PASS_NAMES, Pass, PassTimes, Timer};
use super::view::View;
use crate::camera_view::CameraView;
use crate::error::RenderError;
use crate::gpu::{Gpu, over};
use crate::meshes::{Coverage, Meshes, Shading, Style, Table};
use crate::output::format_of_view;
use crate::scene_params::SceneParams;
use crate::upload::Instances;

/// Metres from the eye, and a quaternion.
pub type Pose = ([f32; 3], [f32; 4]);

/// What one picture shows.
#[derive(Clone, Copy)]
pub(crate) struct DrawInput<'a> {
    pub params: &'a SceneParams,
    pub instances: Instances<'a>,
    pub table: &'a Table,
}

pub(crate) struct Passes {
    cull: Cull,
    posing: Posing,
    timer: Option<Timer>,
    pipelines: Pipelines,
    shadow_sampler: wgpu::Sampler,
    /// For the sky, which reads none.
    any_surface: wgpu::BindGroup,
    /// Writes land before a submission's first pass, so each view needs buffers of its own.
    uniforms: Vec<wgpu::Buffer>,
}

impl Passes {
    pub fn new(gpu: &Gpu, meshes: &Meshes) -> Self {
        Self {
            cull: Cull::new(gpu),
            posing: Posing::new(gpu),
            timer: Timer::new(gpu),
            pipelines: Pipelines::new(gpu, &meshes.surfaces.layout),
            shadow_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            any_surface: meshes.placeholder_surface().clone(),
            uniforms: Vec::new(),
        }
    }

    /// Draws `input` onto `picture`, once in a submission, and returns the number of draw calls.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        input: DrawInput<'_>,
        canvas: &mut Canvas,
        picture: &wgpu::TextureView,
    ) -> u32 {
        self.timer.iter_mut().for_each(|timer| timer.begin(gpu));
        self.pipelines.prune(input.table);
        let recorder = PassRecorder {
            passes: self,
            gpu,
            input,
            uniforms_used: 0,
            draw_calls: 0,
        };
        let draw_calls = recorder.paint(commands, canvas, picture);
        self.timer.iter_mut().for_each(|timer| timer.end(commands));
        draw_calls
    }

    /// Those of a recent frame.
    pub fn times(&self) -> Option<PassTimes> {
        self.timer.as_ref()?.times
    }

    /// The position and rotation of each entity in the visible list.
    pub fn read_visible(&self, gpu: &Gpu, table: &Table) -> Result<Vec<Pose>, RenderError> {
        let count: u32 = table
            .read_counts(gpu)?
            .iter()
            .flat_map(|(_, levels)| levels)
            .sum();
        let words = gpu.read_words(&self.cull.visible)?;
        let list: &[[f32; VISIBLE_BYTES as usize / 4]] = bytemuck::cast_slice(&words);
        let pose = |&[x, y, z, _, i, j, k, w, ..]: &[f32; 12]| ([x, y, z], [i, j, k, w]);
        Ok(list[..count as usize].iter().map(pose).collect())
    }
}

struct PassRecorder<'a> {
    passes: &'a mut Passes,
    gpu: &'a Gpu,
    input: DrawInput<'a>,
    uniforms_used: usize,
    draw_calls: u32,
}

impl PassRecorder<'_> {
    fn paint(
        mut self,
        commands: &mut CommandEncoder,
        canvas: &mut Canvas,
        picture: &wgpu::TextureView,
    ) -> u32 {
        let gpu = self.gpu;
        let DrawInput {
            params,
            instances,
            table,
        } = self.input;
        let is_see_through = |style: Style| style.coverage == Coverage::SeeThrough;
        let has_layers = table.calls.iter().any(|call| is_see_through(call.style));
        let bloom = (params.bloom > 0.0).then(|| canvas.bloom(gpu));
        let scene_picture = bloom.as_ref().map_or(picture, |bloom| &bloom.scene);
        let color = canvas.color(scene_picture);
        let layers = has_layers.then(|| canvas.layers(gpu));
        let target = canvas.target;
        for (index, camera) in params.views.iter().enumerate() {
            let order = ViewOrder {
                is_first: index == 0,
                is_last: index + 1 == params.views.len(),
            };
            let view = View::new(camera, params.blend, instances);
            if let Some(clips) = table.clips.as_ref().filter(|_| order.is_first) {
                let uniform = self.uniform(bytemuck::bytes_of(&view));
                let pass = &mut self.begin_compute(commands, Pass::Pose);
                (self.passes.posing).record(gpu, pass, &uniform, instances, clips);
            }
            let lighting = self.light(commands, canvas, index, &view);
            let scene = self.cull(commands, &view);
            let (bursts, burst_instances) = particles::rows(
                &params.bursts,
                camera,
                instances.tick,
                params.blend.ticks_behind,
            );
            let bind = |pass: &mut RenderPass<'_>| {
                confine(pass, camera);
                pass.set_bind_group(0, &scene, &[]);
                pass.set_bind_group(2, &lighting, &[]);
            };

            let kept = if has_layers {
                StoreOp::Store
            } else {
                StoreOp::Discard
            };
            let depth = Some((&canvas.depth, LoadOp::Clear(0.0), kept));
            let colors = [color.describe(Color::BLACK, order)];
            let mut pass = self.begin(commands, Pass::Solid, &colors, depth);
            bind(&mut pass);
            self.draw(&mut pass, |style| {
                (!is_see_through(style)).then_some(Job::Surface(style, target))
            });
            pass.set_bind_group(1, &self.passes.any_surface, &[]);
            self.fill(&mut pass, Job::Sky(target));
            if burst_instances > 0 {
                let buffers = [
                    &self.uniform(bytemuck::bytes_of(&view)),
                    &gpu.buffer_of("bursts", &bursts, wgpu::BufferUsages::STORAGE),
                ];
                pass.set_bind_group(0, &gpu.bind(&self.passes.pipelines.bursts, &buffers), &[]);
                pass.set_pipeline(self.passes.pipelines.get(gpu, Job::Particles(target), None));
                pass.draw(0..3 * particles::PER_INSTANCE, 0..burst_instances);
                self.draw_calls += 1;
            }
            drop(pass);

            if let Some([weighted, uncovered]) = &layers {
                let colors = [
                    weighted.describe(Color::TRANSPARENT, order),
                    uncovered.describe(Color::WHITE, order),
                ];
                let depth = Some((&canvas.depth, LoadOp::Load, StoreOp::Discard));
                let mut pass = self.begin(commands, Pass::SeeThrough, &colors, depth);
                bind(&mut pass);
                self.draw(&mut pass, |style| {
                    is_see_through(style).then_some(Job::Surface(style, target))
                });
            }
        }
        if let Some(layers) = &layers {
            let layers = (layers.iter()).map(|layer| BindingResource::TextureView(&layer.resolved));
            let layers = gpu.group(&self.passes.pipelines.composite, layers);

            let mut pass = self.begin(commands, Pass::SeeThrough, &[over(scene_picture)], None);
            pass.set_bind_group(0, &layers, &[]);
            self.fill(&mut pass, Job::Composite(target.0));
        }
        // Each call once for the camera and once for each shadow map, then the sky, the particles
        // and the composite.
        let maps = MAX_CASCADES + canvas.lamp_shadows.layers.len();
        let most = params.views.len() * (table.calls.len() * (1 + maps) + 2) + 1;
        debug_assert!(
            self.draw_calls as usize <= most,
            "no draw call depends on the entities"
        );
        if let Some(bloom) = &bloom {
            self.add_bloom(commands, bloom, picture);
        }
        self.draw_calls
    }

    fn add_bloom(
        &mut self,
        commands: &mut CommandEncoder,
        bloom: &Bloom,
        picture: &wgpu::TextureView,
    ) {
        let strength = self.uniform(bytemuck::bytes_of(
            &[self.input.params.bloom * bloom.share(); 4],
        ));
        for (entry, source, target) in bloom.passes(picture) {
            let resources = [
                BindingResource::TextureView(source),
                BindingResource::TextureView(&bloom.scene),
                BindingResource::Sampler(&bloom.sampler),
                strength.as_entire_binding(),
            ];
            let mut pass = self.begin(commands, Pass::Bloom, &[over(target)], None);
            pass.set_bind_group(
                0,
                &self.gpu.group(&self.passes.pipelines.bloom, resources),
                &[],
            );
            self.fill(&mut pass, Job::Bloom(entry, format_of_view(target)));
        }
    }

    fn draw_shadow(
        &mut self,
        commands: &mut CommandEncoder,
        view: &View,
        layer: &wgpu::TextureView,
        rect: Option<[u32; 4]>,
    ) {
        let scene = self.cull(commands, view);
        let depth = Some((layer, LoadOp::Clear(0.0), StoreOp::Store));
        let mut pass = self.begin(commands, Pass::Shadow, &[], depth);
        pass.set_bind_group(0, &scene, &[]);
        if let Some([x, y, width, height]) = rect {
            pass.set_scissor_rect(x, y, width, height);
        }
        self.draw(&mut pass, |style| {
            casts(style).then_some(Job::Shadow(Style {
                // These make no difference, so one pipeline serves them all.
                is_double_sided: true,
                shading: Shading::Full,
                ..style
            }))
        });
    }

    /// Draws the shadows of view number `index`, and binds its lights.
    fn light(
        &mut self,
        commands: &mut CommandEncoder,
        canvas: &mut Canvas,
        index: usize,
        view: &View,
    ) -> wgpu::BindGroup {
        let params = self.input.params;
        let map = &mut canvas.shadows;
        let camera = &params.views[index];
        let mut lighting = Lighting::new(camera, &params.sun, &params.sky, &params.lamps);
        lighting.bloom.x = params.bloom;
        if lighting.shadow_range > 0.0
            && self.input.table.calls.iter().any(|call| casts(call.style))
        {
            let cascades = map.fit(index, camera, lighting.to_sun, lighting.shadow_range);
            for (cascade, layer) in cascades.iter().zip(&map.layers) {
                let view = view.of_shadow(
                    &cascade.projection,
                    cascade.casters,
                    lighting.to_sun,
                    cascade.texel,
                );
                self.draw_shadow(commands, &view, layer, Some(cascade.rect));
            }
            lighting.add_shadows(&cascades, map.side);
        }
        let lamp_views = lighting.add_lamp_shadows();
        canvas.reserve_lamp_shadows(self.gpu, lamp_views.len());
        for (lamp, layer) in lamp_views.iter().zip(&canvas.lamp_shadows.layers) {
            self.draw_shadow(
                commands,
                &view.of_lamp(&lamp.projection, lamp.position, lamp.range),
                layer,
                None,
            );
        }
        let uniform = self.uniform(bytemuck::bytes_of(&lighting));
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&canvas.shadows.whole),
            BindingResource::Sampler(&self.passes.shadow_sampler),
            BindingResource::TextureView(&canvas.lamp_shadows.whole),
        ];
        self.gpu.group(&self.passes.pipelines.lighting, resources)
    }

    /// Finds what is in `view`, and binds it for drawing.
    fn cull(&mut self, commands: &mut CommandEncoder, view: &View) -> wgpu::BindGroup {
        let uniform = self.uniform(bytemuck::bytes_of(view));
        let pass = &mut self.begin_compute(commands, Pass::Cull);
        let DrawInput {
            instances, table, ..
        } = self.input;
        let passes = &mut *self.passes;
        (passes.cull).record(self.gpu, pass, &uniform, instances, table);
        let buffers = [
            &uniform,
            &passes.cull.visible,
            &passes.cull.tickets,
            &passes.posing.poses,
            instances.newest,
            instances.extra_pages,
        ];
        self.gpu.bind(&passes.pipelines.scene, &buffers)
    }

    /// Makes each call whose style `job_of` has a job for.
    fn draw(&mut self, pass: &mut RenderPass<'_>, job_of: impl Fn(Style) -> Option<Job>) {
        let table = self.input.table;
        for calls in table.calls.chunk_by(|a, b| a.style == b.style) {
            if let Some(job) = job_of(calls[0].style) {
                pass.set_pipeline(self.passes.pipelines.get(self.gpu, job, calls[0].shader()));
                calls.iter().for_each(|call| table.draw(pass, call));
                self.draw_calls += calls.len() as u32;
            }
        }
    }

    /// Draws one triangle over everything.
    fn fill(&mut self, pass: &mut RenderPass<'_>, job: Job) {
        pass.set_pipeline(self.passes.pipelines.get(self.gpu, job, None));
        pass.draw(0..3, 0..1);
        self.draw_calls += 1;
    }

    fn begin<'p>(
        &mut self,
        commands: &'p mut CommandEncoder,
        pass: Pass,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: Option<(&wgpu::TextureView, LoadOp<f32>, StoreOp)>,
    ) -> RenderPass<'p> {
        commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(PASS_NAMES[pass as usize]),
            timestamp_writes: self.passes.timer.as_mut().and_then(|it| it.writes(pass)),
            color_attachments,
            depth_stencil_attachment: depth.map(|(view, load, store)| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(wgpu::Operations { load, store }),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        })
    }

    fn begin_compute<'p>(
        &mut self,
        commands: &'p mut CommandEncoder,
        pass: Pass,
    ) -> wgpu::ComputePass<'p> {
        let writes = self.passes.timer.as_mut().and_then(|it| it.writes(pass));
        commands.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(PASS_NAMES[pass as usize]),
            timestamp_writes: writes.map(|it| wgpu::ComputePassTimestampWrites {
                query_set: it.query_set,
                beginning_of_pass_write_index: it.beginning_of_pass_write_index,
                end_of_pass_write_index: it.end_of_pass_write_index,
            }),
        })
    }

    fn uniform(&mut self, bytes: &[u8]) -> wgpu::Buffer {
        let uniforms = &mut self.passes.uniforms;
        if self.uniforms_used == uniforms.len() {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let size = size_of::<Lighting>().max(size_of::<View>());
            uniforms.push(self.gpu.buffer("uniform", size as u64, usage));
        }
        let buffer = uniforms[self.uniforms_used].clone();
        self.uniforms_used += 1;
        self.gpu.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }
}

fn casts(style: Style) -> bool {
    style.coverage != Coverage::SeeThrough
}

fn confine(pass: &mut RenderPass<'_>, camera: &CameraView) {
    let [x, y, width, height] = camera.rect();
    pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
    pass.set_scissor_rect(x, y, width, height);
}
