//! The two ends of a world's frames.

use std::sync::Arc;

use super::Publisher;
use super::mailbox::Mailbox;
use super::subscriber::Subscriber;

/// Opens a channel from a world to a renderer. No frame is wanted until the subscriber asks.
pub fn channel() -> (Publisher, Subscriber) {
    let mailbox = Arc::<Mailbox>::default();
    (Publisher::new(mailbox.clone()), Subscriber::new(mailbox))
}
