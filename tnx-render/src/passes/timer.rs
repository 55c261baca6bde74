//! Times each pass on the GPU, where the device can. A frame's times are read once it is done, and nothing waits for them.

use std::sync::mpsc::{Receiver, Sender, channel};

use wgpu::BufferUsages as Usage;

use crate::gpu::Gpu;

/// The most passes of a frame that are timed.
const MAX_PASSES: u32 = 256;

/// A kind of the GPU's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    Pose,
    Cull,
    Shadow,
    Solid,
    SeeThrough,
    Bloom,
}

/// The name of each of [`PassTimes`].
pub const PASS_NAMES: [&str; 6] = ["pose", "cull", "shadows", "solid", "see-through", "bloom"];

/// The milliseconds that the GPU spent on each kind of pass in one frame.
pub type PassTimes = [f32; PASS_NAMES.len()];

pub(super) struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Those of the frame that is being recorded or read.
    passes: Vec<Pass>,
    is_recording: bool,
    /// Says whether `readable` could be mapped.
    mapped: (Sender<bool>, Receiver<bool>),
    pub times: Option<PassTimes>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let bytes = u64::from(2 * MAX_PASSES * wgpu::QUERY_SIZE);
        let has_timestamps = gpu
            .device
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY);
        has_timestamps.then(|| Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("pass times"),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * MAX_PASSES,
            }),
            resolved: gpu.buffer("pass times", bytes, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            readable: gpu.buffer("pass times", bytes, Usage::MAP_READ | Usage::COPY_DST),
            passes: Vec::new(),
            is_recording: false,
            mapped: channel(),
            times: None,
        })
    }

    /// Starts a frame, which is timed unless the last one that was has yet to be read.
    pub fn begin(&mut self, gpu: &Gpu) {
        if let Ok(is_mapped) = self.mapped.1.try_recv() {
            if is_mapped && let Ok(bytes) = self.readable.get_mapped_range(..) {
                let times = self.times.insert(PassTimes::default());
                let stamps = bytes.as_chunks::<8>().0.as_chunks().0;
                for (pass, [start, end]) in self.passes.iter().zip(stamps) {
                    let steps = u64::from_le_bytes(*end).saturating_sub(u64::from_le_bytes(*start));
                    times[*pass as usize] += steps as f32 * gpu.queue.get_timestamp_period() / 1e6;
                }
            }
            if is_mapped {
                self.readable.unmap();
            }
            self.passes.clear();
        }
        self.is_recording = self.passes.is_empty();
    }

    /// The queries for a pass to write at its start and its end.
    pub fn writes(&mut self, pass: Pass) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let first = 2 * self.passes.len() as u32;
        (self.is_recording && first < 2 * MAX_PASSES).then_some(())?;
        self.passes.push(pass);
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    pub fn end(&mut self, commands: &mut wgpu::CommandEncoder) {
        if std::mem::take(&mut self.is_recording) && !self.passes.is_empty() {
            commands.resolve_query_set(
                &self.queries,
                0..2 * self.passes.len() as u32,
                &self.resolved,
                0,
            );
            commands.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
            let sender = self.mapped.0.clone();
            commands.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |mapped| {
                let _ = sender.send(mapped.is_ok());
            });
        }
    }
}
