//! The pass that finds each animated entity's pose, once for all the views of a picture.

use tnx_core::publish::BLOCK_SLOTS;
use wgpu::BufferUsages as Usage;

use super::formats::{COLUMNS, SCENE, WORKGROUP_SLOTS};
use crate::gpu::Gpu;
use crate::upload::Instances;

/// The size of `Pose` in `scene.wgsl`.
const POSE_BYTES: u64 = 96;

/// Beyond this many pages, their poses would not fit one binding.
const MAX_POSED_PAGES: usize =
    (wgpu::Limits::defaults().max_storage_buffer_binding_size / POSE_BYTES) as usize / BLOCK_SLOTS;

pub(super) struct Posing {
    pipeline: Option<wgpu::ComputePipeline>,
    pub poses: wgpu::Buffer,
}

impl Posing {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pipeline: None,
            poses: gpu.buffer("poses", POSE_BYTES, Usage::STORAGE),
        }
    }

    pub fn record(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass<'_>,
        view: &wgpu::Buffer,
        instances: Instances<'_>,
        clips: &wgpu::Buffer,
    ) {
        let bytes = (instances.layout.pages.min(MAX_POSED_PAGES) * BLOCK_SLOTS) as u64 * POSE_BYTES;
        if self.poses.size() != bytes {
            self.poses = gpu.buffer("poses", bytes, Usage::STORAGE);
        }
        let pipeline = self.pipeline.get_or_insert_with(|| {
            let module = gpu.shader("pose", &[SCENE, COLUMNS, include_str!("pose.wgsl")]);
            gpu.compute_pipeline(&module, "pose", None)
        });
        let buffers = [
            view,
            instances.newest,
            instances.extra_pages,
            clips,
            &self.poses,
        ];
        let bindings = pipeline.get_bind_group_layout(0);
        pass.set_bind_group(0, &gpu.bind(&bindings, &buffers), &[]);
        pass.set_pipeline(pipeline);
        let slots = instances.pages.min(MAX_POSED_PAGES) * BLOCK_SLOTS;
        pass.dispatch_workgroups((slots / WORKGROUP_SLOTS) as u32, 1, 1);
    }
}
