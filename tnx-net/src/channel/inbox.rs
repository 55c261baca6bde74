//! Turns a peer's datagrams and streams back into messages, within its limits.

use std::collections::VecDeque;
use std::time::Duration;

use super::frame::Header;
use super::limits::{Limits, RateLimiter, Violation};
use super::message::{Delivery, Incoming};
use super::wire::CUT_SHORT;

/// What a message costs in memory besides its bytes.
const OVERHEAD: usize = size_of::<Incoming>();
/// Room for unread messages, besides two of the largest.
const UNREAD_BYTES: usize = 4 << 20;

/// The part of a stream's next message that has arrived.
#[derive(Default)]
struct Partial {
    header: Option<Header>,
    /// The header's bytes until it is whole, and then the body's.
    bytes: Vec<u8>,
}

pub(super) struct Inbox {
    pub limiter: RateLimiter,
    reliable: Partial,
    bulk: Partial,
    unread: VecDeque<Incoming>,
    unread_bytes: usize,
}

impl Inbox {
    pub fn new(limits: Limits) -> Self {
        Self {
            limiter: RateLimiter::new(limits),
            reliable: Partial::default(),
            bulk: Partial::default(),
            unread: VecDeque::new(),
            unread_bytes: 0,
        }
    }

    /// The share of a bulk message that has arrived, while one is on its way.
    pub fn bulk_progress(&self) -> Option<f32> {
        Some(self.bulk.bytes.len() as f32 / self.bulk.header?.len.max(1) as f32)
    }

    pub fn pop(&mut self) -> Option<Incoming> {
        let message = self.unread.pop_front()?;
        self.unread_bytes -= message.len() + OVERHEAD;
        Some(message)
    }

    pub fn push(&mut self, message: Incoming) -> Result<(), Violation> {
        let limits = self.limiter.limits;
        let largest = limits.message_bytes.max(limits.bulk_bytes);
        let limit = largest.saturating_mul(2).saturating_add(UNREAD_BYTES);
        self.unread_bytes += message.len() + OVERHEAD;
        self.unread.push_back(message);
        if self.unread_bytes > limit {
            return Err(format!(
                "more than {limit} bytes of its messages are unread"
            ));
        }
        Ok(())
    }

    /// Takes from `bytes` until a frame is whole or they run out.
    pub fn assemble(
        &mut self,
        now: Duration,
        delivery: Delivery,
        bytes: &mut &[u8],
    ) -> Result<Option<(Header, Vec<u8>)>, Violation> {
        let partial = match delivery {
            Delivery::Bulk => &mut self.bulk,
            _ => &mut self.reliable,
        };
        let header = loop {
            if let Some(header) = partial.header {
                break header;
            }
            let Some(byte) = bytes.split_off_first() else {
                return Ok(None);
            };
            partial.bytes.push(*byte);
            match Header::take(&mut &partial.bytes[..]) {
                Err(error) if error == CUT_SHORT => {}
                Err(error) => return Err(error.into()),
                Ok(header) => {
                    self.limiter.admit_message(now, delivery, header.len)?;
                    partial.header = Some(header);
                    partial.bytes.clear();
                }
            }
        };
        debug_assert!(
            partial.bytes.len() <= header.len,
            "only an admitted size takes memory"
        );
        // The buffer grows with what arrives, not with what the header promises.
        let (part, rest) = bytes.split_at(bytes.len().min(header.len - partial.bytes.len()));
        *bytes = rest;
        partial.bytes.extend_from_slice(part);
        Ok((partial.bytes.len() == header.len).then(|| (header, std::mem::take(partial).bytes)))
    }
}
