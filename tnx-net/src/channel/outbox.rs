//! Messages that wait to be sent.

use std::collections::VecDeque;
use std::ops::Range;

use tnx_core::varint;

use super::frame::{Header, Kind};
use super::message::Delivery;
use crate::error::{Result, TransportError};

/// What is left of a datagram after QUIC's longest headers.
const DATAGRAM_BYTES: usize = 1164;
pub(crate) const UNRELIABLE_QUEUE_BYTES: usize = 16 << 10;
const RELIABLE_QUEUE_BYTES: usize = 8 << 20;
const BULK_QUEUE_BYTES: usize = 256 << 20;
/// The most room that an empty queue or the spare buffer keeps.
const KEPT_BYTES: usize = 4096;

/// The bytes of a stream that QUIC has not yet taken.
#[derive(Default)]
pub(crate) struct ByteQueue {
    bytes: VecDeque<u8>,
    /// All that has ever been taken.
    passed: u64,
}

impl ByteQueue {
    /// Where its bytes lie in the stream.
    pub fn waiting(&self) -> Range<u64> {
        self.passed..self.passed + self.bytes.len() as u64
    }

    pub fn front(&self) -> Option<&[u8]> {
        Some(self.bytes.as_slices().0).filter(|front| !front.is_empty())
    }

    /// Drops the start of `front`.
    pub fn advance(&mut self, count: usize) {
        self.bytes.drain(..count);
        self.passed += count as u64;
        if self.bytes.is_empty() {
            self.bytes.shrink_to(KEPT_BYTES);
        }
    }
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub reliable: ByteQueue,
    pub bulk: ByteQueue,
    datagrams: VecDeque<Vec<u8>>,
    head: Vec<u8>,
    spare: Vec<u8>,
}

impl Outbox {
    pub fn queued_bytes(&self) -> usize {
        self.reliable.bytes.len() + self.bulk.bytes.len()
    }

    pub fn take_datagram(&mut self) -> Option<Vec<u8>> {
        self.datagrams.pop_front()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.datagrams.is_empty() && self.queued_bytes() == 0
    }

    /// An empty buffer to encode a body into.
    pub(super) fn spare_buffer(&mut self) -> Vec<u8> {
        self.spare.clear();
        std::mem::take(&mut self.spare)
    }

    /// Queues a frame that holds `prefix` and then `body`.
    pub(super) fn push(
        &mut self,
        delivery: Delivery,
        kind: Kind,
        id: u16,
        prefix: &[u8],
        body: Vec<u8>,
    ) -> Result<()> {
        let (queue, limit) = match delivery {
            Delivery::Reliable => (&mut self.reliable.bytes, RELIABLE_QUEUE_BYTES),
            Delivery::Bulk => (&mut self.bulk.bytes, BULK_QUEUE_BYTES),
            Delivery::Unreliable => {
                self.push_unreliable(kind, id, body);
                return Ok(());
            }
        };
        let len = prefix.len() + body.len();
        if len > limit {
            return Err(TransportError::TooLarge {
                id,
                bytes: len,
                limit,
            });
        }
        if queue.len() + len > limit {
            return Err(TransportError::QueueFull {
                limit,
                unit: "bytes",
            });
        }
        self.head.clear();
        Header { kind, id, len }.put(&mut self.head);
        [&self.head, prefix, &body]
            .into_iter()
            .for_each(|part| queue.extend(part));
        if body.len() < KEPT_BYTES {
            self.spare = body;
        }
        Ok(())
    }

    /// Queues a call or a reply, after its number.
    pub(super) fn push_numbered(
        &mut self,
        kind: Kind,
        id: u16,
        number: u64,
        body: Vec<u8>,
    ) -> Result<()> {
        let mut prefix = Vec::new();
        varint::put(number, &mut prefix);
        self.push(Delivery::Reliable, kind, id, &prefix, body)
    }

    pub(super) fn push_unreliable(&mut self, kind: Kind, id: u16, body: Vec<u8>) {
        self.head.clear();
        Header {
            kind,
            id,
            len: body.len(),
        }
        .put(&mut self.head);
        let len = self.head.len() + body.len();
        debug_assert!(len <= DATAGRAM_BYTES);
        match self.datagrams.back_mut() {
            Some(last) if last.len() + len <= DATAGRAM_BYTES => {
                last.extend_from_slice(&self.head);
                last.extend_from_slice(&body);
            }
            _ => self.datagrams.push_back([&self.head[..], &body].concat()),
        }
        while self.datagrams.iter().map(Vec::len).sum::<usize>() > UNRELIABLE_QUEUE_BYTES {
            self.datagrams.pop_front();
        }
        self.spare = body;
    }
}
