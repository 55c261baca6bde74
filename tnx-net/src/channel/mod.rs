//! Typed messages to and from one peer.

mod delta;
mod frame;
mod inbox;
mod limits;
mod loss;
mod message;
mod outbox;
mod rpc;
#[cfg(test)]
mod tests;
pub(crate) mod wire;

use std::ops::Range;
use std::time::Duration;

pub use limits::Limits;
pub use message::{Delivery, FIRST_GAME_ID, GameMessage, Incoming, Malformed, Message};
pub use rpc::{Call, CallError, Responder, Rpc};

pub(crate) use limits::Breach;
pub(crate) use outbox::{ByteQueue, UNRELIABLE_QUEUE_BYTES};

use crate::transport::{PeerId, Result, TransportError};
use frame::Kind;

/// The most bytes that an unreliable message can have.
pub const MAX_UNRELIABLE_BYTES: usize = 1140;

/// How a connection is doing. Bytes include the UDP and IP headers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NetStats {
    /// The smoothed round trip.
    pub rtt: Duration,
    /// The share, from 0 to 1, of the packets sent in the last few seconds that were lost.
    pub loss: f32,
    /// Bytes received.
    pub bytes_in: u64,
    /// Bytes sent.
    pub bytes_out: u64,
    /// Datagrams received.
    pub packets_in: u64,
    /// Datagrams sent.
    pub packets_out: u64,
    /// Bytes of reliable and bulk messages that wait for room on the path.
    pub queued_bytes: usize,
}

/// Sends messages to one peer. Those sent on one tick share packets, and those that come back are
/// [`Letter`](crate::Letter)s.
pub struct NetChannel {
    peer: PeerId,
    pub(crate) now: Duration,
    pub(crate) stats: NetStats,
    pub(crate) outbox: outbox::Outbox,
    inbox: inbox::Inbox,
    calls: rpc::Calls,
    deltas: delta::Deltas,
    loss: loss::LossMeter,
    closed: bool,
    /// Whether it has carried anything of the game's that a close should wait for.
    pub(crate) has_sent_mail: bool,
}

impl NetChannel {
    pub(crate) fn new(peer: PeerId, limits: Limits, now: Duration) -> Self {
        Self {
            peer,
            now,
            stats: NetStats::default(),
            outbox: outbox::Outbox::default(),
            inbox: inbox::Inbox::new(limits, now),
            calls: rpc::Calls::default(),
            deltas: delta::Deltas::default(),
            loss: loss::LossMeter::default(),
            closed: false,
            has_sent_mail: false,
        }
    }

    /// Queues a message, to be delivered as its type says.
    ///
    /// It fails if the message is too long, the connection is closed, or the peer is too far
    /// behind: by 8 MiB of reliable messages, or 256 MiB of bulk ones. Past 16 KiB of unreliable
    /// messages on one tick, the oldest are dropped.
    pub fn send<M: Message>(&mut self, message: &M) -> Result<()> {
        let limit = match M::DELIVERY {
            Delivery::Unreliable => M::MAX_BYTES.min(MAX_UNRELIABLE_BYTES),
            Delivery::Reliable | Delivery::Bulk => M::MAX_BYTES,
        };
        let body = self.encode(M::ID, limit, |bytes| message.encode(bytes))?;
        self.outbox.push(M::DELIVERY, Kind::Plain, M::ID, &[], body)
    }

    /// The oldest message that has arrived and has not been taken. A session takes them all, and
    /// gives a game its own as letters.
    #[doc(hidden)]
    pub fn receive(&mut self) -> Option<Incoming> {
        self.inbox.pop()
    }

    /// How the connection is doing.
    pub fn stats(&self) -> NetStats {
        NetStats {
            queued_bytes: self.outbox.queued_bytes(),
            ..self.stats
        }
    }

    /// Counted from the connection's start: the bytes of bulk messages that wait for room.
    pub(crate) fn waiting_bulk(&self) -> Range<u64> {
        self.outbox.bulk.waiting()
    }

    /// What the peer may send.
    pub fn limits(&self) -> Limits {
        self.inbox.meter.limits
    }

    /// Changes what the peer may send from now on.
    pub fn set_limits(&mut self, limits: Limits) {
        self.inbox.meter.limits = limits;
    }

    fn encode(
        &mut self,
        id: u16,
        limit: usize,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> Result<Vec<u8>> {
        if self.closed {
            return Err(TransportError::Closed);
        }
        self.has_sent_mail |= id >= FIRST_GAME_ID;
        let mut body = self.outbox.spare_buffer();
        write(&mut body);
        match body.len() {
            bytes if bytes > limit => Err(TransportError::TooLarge { id, bytes, limit }),
            _ => Ok(body),
        }
    }

    /// Whether anything waits to be sent.
    pub(crate) fn has_work(&self, now: Duration) -> bool {
        !self.outbox.is_empty() || self.deltas.is_due(now)
    }

    /// Queues what the channel sends of its own accord.
    pub(crate) fn prepare(&mut self, now: Duration) {
        self.deltas.flush(now, self.stats.rtt, &mut self.outbox);
    }

    /// Hands all that waits to the other end of a connection within one process.
    pub(crate) fn deliver_to(&mut self, other: &mut Self) -> std::result::Result<(), Breach> {
        self.prepare(self.now);
        while let Some(datagram) = self.outbox.take_datagram() {
            other.take_datagram(&datagram)?;
        }
        let outbox = &mut self.outbox;
        for (delivery, queue) in [
            (Delivery::Reliable, &mut outbox.reliable),
            (Delivery::Bulk, &mut outbox.bulk),
        ] {
            while let Some(bytes) = queue.front() {
                other.take_stream(delivery, bytes)?;
                queue.advance(bytes.len());
            }
        }
        Ok(())
    }

    pub(crate) fn note_path(&mut self, rtt: Duration, sent: u64, lost: u64) {
        self.stats.rtt = rtt;
        self.stats.loss = self.loss.update(self.now, sent, lost);
    }

    pub(crate) fn close(&mut self) {
        self.closed = true;
        self.outbox = outbox::Outbox::default();
    }

    pub(crate) fn discard_incoming(&mut self) {
        self.inbox = inbox::Inbox::new(self.limits(), self.now);
    }
}
