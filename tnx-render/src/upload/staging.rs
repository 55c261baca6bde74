//! Mapped buffers that uploads are packed into. They are reused, since a fresh one costs a page
//! fault for every 4 kB, and there are only ever as many as there are frames in flight.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::gpu::Gpu;

const SMALLEST_BYTES: u64 = 1 << 16;

pub(super) struct Staging {
    /// Buffers come back here, mapped, once the GPU has read them.
    returned: Receiver<wgpu::Buffer>,
    sender: Sender<wgpu::Buffer>,
}

impl Staging {
    pub fn new() -> Self {
        let (sender, returned) = channel();
        Self { returned, sender }
    }

    /// A mapped buffer of at least `bytes`. Those that are too small are let go.
    pub fn take(&self, gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
        let reused = self.returned.try_iter().find(|old| old.size() >= bytes);
        reused.unwrap_or_else(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("staging"),
                size: (bytes + bytes / 8).next_multiple_of(SMALLEST_BYTES),
                usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        })
    }

    /// Hands `buffer` to the GPU until `commands` have run.
    pub fn lend(&self, buffer: wgpu::Buffer, commands: &wgpu::CommandEncoder) {
        buffer.unmap();
        let sender = self.sender.clone();
        let lent = buffer.clone();
        commands.map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., move |mapped| {
            if mapped.is_ok() {
                let _ = sender.send(lent);
            }
        });
    }
}
