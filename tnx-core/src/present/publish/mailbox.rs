//! The three frames and the atomics that pass them between the two sides.
//! At most one frame is ready and one is being read, so one is always free to write.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use smart_default::SmartDefault;

use super::frame::Frame;

pub(super) const FRAMES: usize = 3;

/// The state holds two frame numbers of two bits each; this one means "no frame".
const NONE: u8 = 0b11;
const READING_SHIFT: u8 = 2;

#[derive(Debug, SmartDefault)]
pub(super) struct Mailbox {
    /// `state` gives each frame to one side at a time, so these locks are never contended.
    frames: [Mutex<Frame>; FRAMES],
    /// The frame that is ready in the low bits, and above it the one being read.
    #[default(AtomicU8::new(NONE << READING_SHIFT | NONE))]
    state: AtomicU8,
    /// The serial number of the publish that last filled each frame.
    pub serials: [AtomicU64; FRAMES],
    /// RenderAck: the serial number of the newest frame that the subscriber has dealt with.
    pub acknowledged: AtomicU64,
    pub wanted: AtomicBool,
}

impl Mailbox {
    pub fn frame(&self, index: usize) -> MutexGuard<'_, Frame> {
        // A panic in a reader leaves the frame as it was.
        (self.frames[index].lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// The frame to write next, and whether the last one posted is still waiting to be taken.
    ///
    /// It picks the freshest free frame, which has the least to catch up on. While the two sides
    /// take turns that is always the same one, and the other two are never allocated.
    pub fn claim(&self) -> (usize, bool) {
        let state = self.state.load(Acquire);
        let ready = state & NONE;
        let reading = state >> READING_SHIFT;
        let free = (0..FRAMES)
            .filter(|&index| index != usize::from(ready) && index != usize::from(reading))
            .max_by_key(|&index| self.serials[index].load(Acquire))
            .expect("three frames leave one free");
        (free, ready != NONE)
    }

    /// Makes `index` the ready frame, in place of any that was not taken.
    pub fn post(&self, index: usize) {
        let ready = |state| Some(state & !NONE | index as u8);
        let _ = self.state.fetch_update(AcqRel, Acquire, ready);
    }

    /// Turns the ready frame, if there is one, into the one being read.
    pub fn take(&self) -> Option<usize> {
        let read = |state| (state & NONE != NONE).then_some((state & NONE) << READING_SHIFT | NONE);
        let before = self.state.fetch_update(AcqRel, Acquire, read).ok()?;
        Some(usize::from(before & NONE))
    }

    /// Frees the frame being read, and sends its RenderAck.
    pub fn release(&self, index: usize) {
        let serial = self.serials[index].load(Acquire);
        self.state.fetch_or(NONE << READING_SHIFT, Release);
        self.acknowledged.store(serial, Release);
    }
}
