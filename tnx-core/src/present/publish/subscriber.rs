//! The Encoder's end of the channel. Every frame that it receives is acknowledged.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::frame::Frame;
use super::mailbox::Mailbox;

/// Asks for frames and receives them.
#[derive(Debug)]
pub struct Subscriber {
    mailbox: Arc<Mailbox>,
}

impl Subscriber {
    pub(super) fn new(mailbox: Arc<Mailbox>) -> Self {
        Self { mailbox }
    }

    /// Asks the Brain to publish one frame.
    pub fn request(&self) {
        self.mailbox.wanted.store(true, Release);
    }

    /// Hands the newest frame to `upload`, then sends its RenderAck. Returns `None` at once if
    /// nothing was published since the last call.
    ///
    /// The frame's changes include those of every frame that was skipped.
    pub fn receive<R>(&mut self, upload: impl FnOnce(&Frame) -> R) -> Option<R> {
        let index = self.mailbox.take()?;
        let mut frame = self.mailbox.frame(index);
        // The publisher repeats those of a frame that seemed skipped, but was taken just after.
        let received = self.mailbox.acknowledged.load(Acquire);
        (frame.corrections).retain(|correction| correction.serial > received);
        let result = upload(&frame);
        drop(frame);
        self.mailbox.release(index);
        Some(result)
    }
}
