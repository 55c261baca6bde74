//! Dirty-bit upload. Five instance buffers take turns, each with a bitplane of the slots that have
//! changed since its last turn; after an upload, the newest buffer equals the frame.

mod layout;
mod offsets;
mod pack;
mod plan;
mod staging;

use tnx_core::host::Pool;
use tnx_core::publish::{BLOCK_SLOTS, Bitplane, Changes, EXTRAS, Frame};
use wgpu::BufferUsages as Usage;

use crate::error::RenderError;
use crate::gpu::Gpu;
use crate::timeline::Step;
use layout::MAX_PAGES;
pub(crate) use layout::{Layout, Strip};
use offsets::Offsets;
pub use offsets::SNAP_DISTANCE;
use plan::{Plan, Run, Stale};
use staging::Staging;

/// Each frame in flight reads two, so with five the one being written is never being read.
const INSTANCE_BUFFERS: usize = 5;

/// What an upload sent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sent {
    pub bytes: u64,
    pub calls: u32,
}

/// The two newest frames, on the GPU.
#[derive(Clone, Copy)]
pub(crate) struct Instances<'a> {
    pub newest: &'a wgpu::Buffer,
    /// The same as `newest` if nothing changed between the two, or if there is no earlier frame.
    pub previous: &'a wgpu::Buffer,
    pub layout: Layout,
    /// The pages in use.
    pub pages: usize,
    /// The error offsets, which mean nothing unless `has_offsets`.
    pub offsets: &'a wgpu::Buffer,
    pub has_offsets: bool,
    /// For each page, those that hold its extras.
    pub extra_pages: &'a wgpu::Buffer,
    /// That of the newest frame.
    pub tick: u64,
}

pub(crate) struct Uploader {
    pool: Pool,
    scatter: wgpu::ComputePipeline,
    ring: Ring,
    staging: Staging,
    plan: Plan,
    packet: Vec<u32>,
    teleports: Teleports,
    offsets: Offsets,
    /// What `extra_buffer` holds.
    extra_pages: Vec<u32>,
    extra_buffer: wgpu::Buffer,
    tick: u64,
}

/// For each page, the slots not to blend between the previous buffer and the newest.
#[derive(Default)]
struct Teleports {
    planes: Vec<Bitplane>,
    any: Vec<bool>,
}

impl Teleports {
    fn update(&mut self, frame: &Frame, step: Step) {
        self.planes.resize(frame.page_count(), Bitplane::default());
        self.any.resize(frame.page_count(), false);
        for (page, (plane, any)) in self.planes.iter_mut().zip(&mut self.any).enumerate() {
            if *any && step != Step::Revision {
                (*plane, *any) = Default::default();
            }
            if frame.deltas()[page].has_teleports {
                let teleported = &frame.page(page).teleported;
                (*plane, *any) = (
                    std::array::from_fn(|word| plane[word] | teleported[word]),
                    true,
                );
            }
        }
    }
}

struct Ring {
    layout: Layout,
    buffers: [InstanceBuffer; INSTANCE_BUFFERS],
    packet: wgpu::Buffer,
    /// The buffers that hold the newest frame and the one before. `None` until the first upload.
    newest: Option<usize>,
    previous: Option<usize>,
}

struct InstanceBuffer {
    buffer: wgpu::Buffer,
    scatter_group: wgpu::BindGroup,
    /// The dirty bitplane, page by page. A page starts wholly stale: that is the full first write.
    stale: Vec<Stale>,
}

impl Ring {
    fn new(gpu: &Gpu, scatter: &wgpu::ComputePipeline, layout: Layout) -> Self {
        let usage = Usage::STORAGE | Usage::COPY_DST;
        let packet_bytes = layout.pages * pack::MAX_PACKET_BYTES_PER_PAGE;
        let packet = gpu.buffer("packet", packet_bytes as u64, usage);
        let buffers = std::array::from_fn(|_| {
            let buffer = gpu.buffer("instances", layout.bytes(), usage | Usage::COPY_SRC);
            InstanceBuffer {
                scatter_group: gpu.bind(&scatter.get_bind_group_layout(0), &[&packet, &buffer]),
                buffer,
                stale: Vec::new(),
            }
        });
        Self {
            layout,
            buffers,
            packet,
            newest: None,
            previous: None,
        }
    }

    fn next(&self) -> usize {
        let after = |at| (at + 1) % INSTANCE_BUFFERS;
        let next = self.newest.map_or(0, after);
        // Revisions keep the previous buffer while the others take turns.
        if self.previous == Some(next) {
            after(next)
        } else {
            next
        }
    }

    /// ORs the frame's changes into all five bitplanes, and says whether there is anything to send.
    fn mark(&mut self, frame: &Frame) -> bool {
        for buffer in &mut self.buffers {
            buffer.stale.resize(frame.page_count(), Stale::ALL);
        }
        let mut any = self.newest.is_none() && frame.page_count() > 0;
        for (index, delta) in frame.deltas().iter().enumerate() {
            if !delta.changes.is_empty() {
                any = true;
                for buffer in &mut self.buffers {
                    buffer.stale[index].changes.merge(&delta.changes);
                }
            }
        }
        any
    }
}

impl Uploader {
    pub fn new(gpu: &Gpu, pool: Pool) -> Self {
        let module = gpu.shader("scatter", &[include_str!("scatter.wgsl")]);
        let scatter = gpu.compute_pipeline(&module, "scatter", None);
        Self {
            pool,
            ring: Ring::new(gpu, &scatter, Layout { pages: 1 }),
            scatter,
            staging: Staging::new(),
            plan: Plan::default(),
            packet: Vec::new(),
            teleports: Teleports::default(),
            offsets: Offsets::new(gpu),
            extra_pages: Vec::new(),
            extra_buffer: gpu.buffer(
                "extra pages",
                (4 * EXTRAS * MAX_PAGES) as u64,
                Usage::STORAGE | Usage::COPY_DST,
            ),
            tick: 0,
        }
    }

    pub fn instances(&self) -> Instances<'_> {
        let ring = &self.ring;
        let newest = ring.newest.unwrap_or(0);
        Instances {
            newest: &ring.buffers[newest].buffer,
            previous: &ring.buffers[ring.previous.unwrap_or(newest)].buffer,
            layout: ring.layout,
            pages: ring.buffers[newest].stale.len(),
            offsets: &self.offsets.buffer,
            has_offsets: self.offsets.count() > 0,
            extra_pages: &self.extra_buffer,
            tick: self.tick,
        }
    }

    /// How many entities have an error offset.
    pub fn smoothed(&self) -> usize {
        self.offsets.count()
    }

    /// Treats the buffer whose turn is next as never written.
    pub fn forget_next_buffer(&mut self) {
        let next = self.ring.next();
        self.ring.buffers[next].stale.fill(Stale::ALL);
    }

    /// Records the commands that bring the next buffer up to `frame`. They must be submitted.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        frame: &Frame,
        step: Step,
    ) -> Result<Sent, RenderError> {
        self.make_room(gpu, frame.page_count())?;
        self.tick = frame.tick();
        let extra_pages = || {
            frame
                .pages()
                .flat_map(|page| page.extras.map(|own| own.unwrap_or(u32::MAX)))
        };
        if !extra_pages().eq(self.extra_pages.iter().copied()) {
            self.extra_pages = extra_pages().collect();
            (gpu.queue).write_buffer(
                &self.extra_buffer,
                0,
                bytemuck::cast_slice(&self.extra_pages),
            );
        }
        let ring = &mut self.ring;
        self.offsets.update(gpu, frame, step, ring.newest.is_some());
        self.teleports.update(frame, step);
        let kept = ring.previous.filter(|_| step == Step::Revision);
        if !ring.mark(frame) {
            // The newest buffer is still right, so the others can wait to catch up.
            ring.previous = kept;
            return Ok(Sent::default());
        }
        let target = ring.next();
        ring.previous = kept.or(ring.newest.replace(target));

        // Teleports belong to one frame: the plane goes if it has any now, or had any last time.
        let stale = &mut ring.buffers[target].stale;
        for (stale, has_teleports) in stale.iter_mut().zip(&self.teleports.any) {
            stale.teleported |= has_teleports;
        }
        let sent = self.send(gpu, commands, frame, target)?;
        let stale = &mut self.ring.buffers[target].stale;
        for (stale, has_teleports) in stale.iter_mut().zip(&self.teleports.any) {
            (stale.changes, stale.teleported) = (Changes::default(), *has_teleports);
        }
        Ok(sent)
    }

    fn make_room(&mut self, gpu: &Gpu, pages: usize) -> Result<(), RenderError> {
        if pages > MAX_PAGES {
            return Err(RenderError::TooManyEntities {
                slots: pages * BLOCK_SLOTS,
                limit: MAX_PAGES * BLOCK_SLOTS,
            });
        }
        let room = self.ring.layout.pages;
        if pages > room {
            let pages = pages.max(room + room / 2).min(MAX_PAGES);
            self.ring = Ring::new(gpu, &self.scatter, Layout { pages });
        }
        gpu.check()
    }

    fn send(
        &mut self,
        gpu: &Gpu,
        commands: &mut wgpu::CommandEncoder,
        frame: &Frame,
        target: usize,
    ) -> Result<Sent, RenderError> {
        let ring = &self.ring;
        let plan = &mut self.plan;
        let target = &ring.buffers[target];
        plan.rebuild(&target.stale, frame);
        let stale = &target.stale;
        pack::pack_sparse(&self.pool, frame, stale, &plan.sparse, &mut self.packet);
        let packet: &[u8] = bytemuck::cast_slice(&self.packet);
        let run_bytes: usize = plan.runs.iter().map(Run::bytes).sum();
        let bytes = (run_bytes + packet.len()) as u64;

        let staging = self.staging.take(gpu, bytes);
        let mut mapped = (staging.get_mapped_range_mut(..bytes)).map_err(|e| gpu.failed(e))?;
        let runs = mapped.slice(..run_bytes);
        pack::pack_runs(&self.pool, frame, &self.teleports.planes, &plan.runs, runs);
        mapped.slice(run_bytes..).copy_from_slice(packet);
        drop(mapped);

        let mut from = 0;
        for run in &plan.runs {
            let to = ring.layout.offset(run.strip, run.pages.start);
            let size = run.bytes() as u64;
            commands.copy_buffer_to_buffer(&staging, from, &target.buffer, to, size);
            from += size;
        }
        let mut calls = plan.runs.len() as u32;
        if !packet.is_empty() {
            commands.copy_buffer_to_buffer(&staging, from, &ring.packet, 0, bytes - from);
            let mut pass = commands.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.scatter);
            pass.set_bind_group(0, &target.scatter_group, &[]);
            pass.dispatch_workgroups(plan.sparse.len() as u32, 1, 1);
            calls += 2;
        }
        self.staging.lend(staging, commands);
        Ok(Sent { bytes, calls })
    }
}
