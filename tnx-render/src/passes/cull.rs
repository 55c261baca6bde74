//! The predicate pass and compaction. The CPU never learns what is visible: `cull.wgsl` writes the
//! list and the draws that consume it.

use tnx_core::publish::BLOCK_SLOTS;
use wgpu::BufferUsages as Usage;

use super::formats::{COLUMNS, SCENE, WORKGROUP_SLOTS};
use crate::gpu::{Gpu, READ, UNIFORM, WRITE};
use crate::meshes::Table;
use crate::upload::Instances;

/// The size of `Visible` in `scene.wgsl`.
pub(super) const VISIBLE_BYTES: u64 = 48;

pub(super) struct Cull {
    bindings: wgpu::BindGroupLayout,
    predicate: wgpu::ComputePipeline,
    allot: wgpu::ComputePipeline,
    compact: wgpu::ComputePipeline,
    /// These two are as long as an instance buffer.
    pub tickets: wgpu::Buffer,
    pub visible: wgpu::Buffer,
}

impl Cull {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [UNIFORM, READ, READ, WRITE, WRITE, WRITE, WRITE, READ, READ];
        let bindings = gpu.layout(wgpu::ShaderStages::COMPUTE, &types);
        let sources = [
            SCENE,
            COLUMNS,
            include_str!("offsets.wgsl"),
            include_str!("cull.wgsl"),
        ];
        let module = gpu.shader("cull", &sources);
        let layout = gpu.pipeline_layout(&[Some(&bindings)]);
        let [tickets, visible] = lists(gpu, BLOCK_SLOTS as u64);
        Self {
            predicate: gpu.compute_pipeline(&module, "predicate", Some(&layout)),
            allot: gpu.compute_pipeline(&module, "allot", Some(&layout)),
            compact: gpu.compute_pipeline(&module, "compact", Some(&layout)),
            bindings,
            tickets,
            visible,
        }
    }

    pub fn record(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass<'_>,
        view: &wgpu::Buffer,
        instances: Instances<'_>,
        table: &Table,
    ) {
        let slots = instances.layout.slots() as u64;
        if self.visible.size() != slots * VISIBLE_BYTES {
            [self.tickets, self.visible] = lists(gpu, slots);
        }
        let buffers = [
            view,
            instances.newest,
            instances.previous,
            &self.tickets,
            &table.buckets,
            &table.draws,
            &self.visible,
            instances.offsets,
            &table.rows,
        ];
        let groups = (instances.pages * BLOCK_SLOTS / WORKGROUP_SLOTS) as u32;
        pass.set_bind_group(0, &gpu.bind(&self.bindings, &buffers), &[]);
        for (pipeline, groups) in [
            (&self.predicate, groups),
            (&self.allot, 1),
            (&self.compact, groups),
        ] {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(groups, 1, 1);
        }
    }
}

/// The tickets and the visible list.
fn lists(gpu: &Gpu, slots: u64) -> [wgpu::Buffer; 2] {
    let readable = Usage::STORAGE | Usage::COPY_SRC;
    [
        gpu.buffer("tickets", slots * 12, Usage::STORAGE),
        gpu.buffer("visible", slots * VISIBLE_BYTES, readable),
    ]
}
