//! The predicate pass and compaction. The CPU never learns what is visible: `cull.wgsl` writes the
//! list and the draws that consume it.

use tnx_core::publish::BLOCK_SLOTS;
use wgpu::BufferUsages as Usage;

use super::formats::{COLUMNS, SCENE, WORKGROUP_SLOTS};
use crate::gpu::{Gpu, READ, UNIFORM, WRITE};
use crate::meshes::Table;
use crate::upload::{Instances, Layout};

/// The size of `Visible` in `scene.wgsl`.
pub(super) const VISIBLE_BYTES: u64 = 48;

pub(super) struct Cull {
    bindings: wgpu::BindGroupLayout,
    predicate: wgpu::ComputePipeline,
    allot: wgpu::ComputePipeline,
    compact: wgpu::ComputePipeline,
    lists: Lists,
}

/// The buffers that are as long as an instance buffer.
struct Lists {
    layout: Layout,
    tickets: wgpu::Buffer,
    visible: wgpu::Buffer,
}

impl Lists {
    fn new(gpu: &Gpu, layout: Layout) -> Self {
        let slots = layout.slots() as u64;
        Self {
            layout,
            tickets: gpu.buffer("tickets", slots * 12, Usage::STORAGE),
            visible: gpu.buffer(
                "visible",
                slots * VISIBLE_BYTES,
                Usage::STORAGE | Usage::COPY_SRC,
            ),
        }
    }
}

impl Cull {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [UNIFORM, READ, READ, WRITE, WRITE, WRITE, WRITE, READ, READ];
        let bindings = gpu.bindings(wgpu::ShaderStages::COMPUTE, &types);
        let sources = [
            SCENE,
            COLUMNS,
            include_str!("offsets.wgsl"),
            include_str!("cull.wgsl"),
        ];
        let module = gpu.shader("cull", &sources);
        Self {
            predicate: gpu.compute_pipeline(&module, "predicate", &bindings),
            allot: gpu.compute_pipeline(&module, "allot", &bindings),
            compact: gpu.compute_pipeline(&module, "compact", &bindings),
            bindings,
            lists: Lists::new(gpu, Layout { pages: 1 }),
        }
    }

    pub fn visible(&self) -> &wgpu::Buffer {
        &self.lists.visible
    }

    pub fn tickets(&self) -> &wgpu::Buffer {
        &self.lists.tickets
    }

    pub fn record(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass<'_>,
        view: &wgpu::Buffer,
        instances: Instances<'_>,
        table: &Table,
    ) {
        if self.lists.layout != instances.layout {
            self.lists = Lists::new(gpu, instances.layout);
        }
        let buffers = [
            view,
            instances.newest,
            instances.previous,
            &self.lists.tickets,
            &table.buckets,
            &table.draws,
            &self.lists.visible,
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
