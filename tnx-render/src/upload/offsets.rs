//! Error offsets, which keep a corrected entity where it was seen and then fade.
//!
//! They never enter the instance buffers. An entity has one for each of the two frames that are
//! blended, and a frame's offset never changes once it has been shown, so the path has no break.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};
use tnx_core::publish::{BLOCK_SLOTS, Correction, Frame, Misprediction};
use wgpu::BufferUsages as Usage;

use crate::camera_view::{STEPS_PER_METRE, float_rotation};
use crate::gpu::Gpu;
use crate::timeline::Step;

/// Metres of error, summed over corrections, beyond which an entity jumps to its right place.
pub const SNAP_DISTANCE: f32 = 4.0;

/// From an entity's latest correction until its offset is gone: 100 ms.
const FADE_TICKS: u64 = 51;

/// What a frame of a paused world counts for, so that its picture comes right too.
const PAUSED_TICKS: u64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Offset {
    position: Vec3,
    rotation: Quat,
}

impl Offset {
    fn add(&mut self, error: &Misprediction) {
        let order = float_rotation(error.rotation);
        self.position += Vec3::from(error.position.map(|axis| axis as f32)) / STEPS_PER_METRE;
        self.rotation = (self.rotation * order).normalize();
    }

    fn scaled(self, share: f32) -> Self {
        Self {
            position: self.position * share,
            rotation: Quat::IDENTITY.slerp(self.rotation, share).normalize(),
        }
    }

    fn inverse(self) -> Self {
        Self {
            position: -self.position,
            rotation: self.rotation.conjugate(),
        }
    }

    fn packed(self) -> PackedOffset {
        let snorm = |part: f32| (part * f32::from(i16::MAX)).round() as i16;
        PackedOffset {
            position: self.position.into(),
            rotation: self.rotation.to_array().map(snorm),
        }
    }
}

/// As `read_offset` in `offsets.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedOffset {
    position: [f32; 3],
    rotation: [i16; 4],
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    slot: u32,
    previous: Offset,
    newest: Offset,
    ticks_left: u64,
}

impl Entry {
    /// Moves on to a frame `ticks` later, and says whether there is still anything to draw.
    fn age(&mut self, ticks: u64) -> bool {
        let before = self.ticks_left;
        self.ticks_left = before.saturating_sub(ticks);
        let share = self.ticks_left as f32 / before.max(1) as f32;
        (self.previous, self.newest) = (self.newest, self.newest.scaled(share));
        before > 0
    }

    fn correct(&mut self, corrections: &[Correction]) {
        let mut error = Offset::default();
        for correction in corrections {
            error.add(&correction.error);
            self.newest.add(&correction.error);
        }
        self.ticks_left = FADE_TICKS;
        if self.newest.position.length() > SNAP_DISTANCE {
            // The previous frame moves too, or blending would draw a streak.
            (self.previous, self.newest) = (error.inverse(), Offset::default());
            self.ticks_left = 0;
        }
    }
}

pub(super) struct Offsets {
    /// By slot.
    entries: Vec<Entry>,
    corrections: Vec<Correction>,
    words: Vec<u32>,
    pub buffer: wgpu::Buffer,
}

impl Offsets {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            entries: Vec::new(),
            corrections: Vec::new(),
            words: Vec::new(),
            buffer: buffer_of_at_least(gpu, 4),
        }
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Brings the offsets up to `frame`. `has_previous` says whether the GPU holds the one before.
    pub fn update(&mut self, gpu: &Gpu, frame: &Frame, step: Step, has_previous: bool) {
        match step {
            Step::Rewind => return self.entries.clear(),
            Step::Forward(ticks) => self.entries.retain_mut(|entry| entry.age(ticks)),
            Step::Pause => self.entries.retain_mut(|entry| entry.age(PAUSED_TICKS)),
            Step::Revision => {}
        }
        self.take_in(frame.corrections());
        self.entries.retain(|entry| {
            let page = entry.slot as usize / BLOCK_SLOTS;
            let lane = entry.slot as usize;
            let page = frame.page(page);
            let word = lane % BLOCK_SLOTS / 64;
            (page.active[word] & !page.teleported[word]) >> (lane % 64) & 1 != 0
        });
        if !has_previous {
            (self.entries.iter_mut()).for_each(|entry| entry.previous = entry.newest);
        }
        if !self.entries.is_empty() {
            self.send(gpu, frame.page_count());
        }
    }

    fn take_in(&mut self, corrections: &[Correction]) {
        corrections.clone_into(&mut self.corrections);
        // Stable, since rotations do not commute.
        self.corrections.sort_by_key(|correction| correction.slot);
        let known = self.entries.len();
        for corrections in self.corrections.chunk_by(|a, b| a.slot == b.slot) {
            let slot = corrections[0].slot;
            let found = self.entries[..known].binary_search_by_key(&slot, |entry| entry.slot);
            let at = found.unwrap_or_else(|_| {
                self.entries.push(Entry {
                    slot,
                    ..Entry::default()
                });
                self.entries.len() - 1
            });
            self.entries[at].correct(corrections);
        }
        if self.entries.len() > known {
            self.entries.sort_by_key(|entry| entry.slot);
        }
    }

    /// Writes the buffer that `offsets.wgsl` describes. An entry is smaller than a slot of an
    /// instance buffer, so it fits one binding whenever that does.
    fn send(&mut self, gpu: &Gpu, pages: usize) {
        const ENTRY_WORDS: usize = 1 + 2 * size_of::<PackedOffset>() / 4;
        let entries = &self.entries;
        let words = &mut self.words;
        words.clear();
        words.extend((0..=pages).map(|page| {
            let before = entries.partition_point(|e| (e.slot as usize) < page * BLOCK_SLOTS);
            (pages + 1 + before * ENTRY_WORDS) as u32
        }));
        for entry in entries {
            let offsets = [entry.previous.packed(), entry.newest.packed()];
            words.push(entry.slot);
            words.extend_from_slice(bytemuck::cast_slice(&offsets));
        }
        let bytes: &[u8] = bytemuck::cast_slice(words);
        if self.buffer.size() < bytes.len() as u64 {
            self.buffer = buffer_of_at_least(gpu, bytes.len() as u64);
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytes);
    }
}

fn buffer_of_at_least(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    let usage = Usage::STORAGE | Usage::COPY_DST;
    gpu.buffer("offsets", bytes.next_power_of_two(), usage)
}
