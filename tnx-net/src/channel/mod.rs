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

pub use limits::{Limits, MAX_UNRELIABLE_BYTES};
pub use message::{Delivery, FIRST_GAME_ID, GameMessage, Incoming, Message};
pub use rpc::{Call, CallError, Responder, Rpc};
pub use wire::Malformed;

pub(crate) use limits::Violation;
pub(crate) use outbox::{ByteQueue, UNRELIABLE_QUEUE_BYTES};

use crate::error::{Result, TransportError};
use crate::peer_id::PeerId;
use frame::{Header, Kind};
use limits::check_size;
use wire::{CUT_SHORT, take_number};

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
            inbox: inbox::Inbox::new(limits),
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

    /// Sends the latest value of an unreliable message type, as its difference from the last one
    /// that the peer acknowledged.
    ///
    /// The peer receives it whole, as any other message. It may miss values, but never gets an
    /// older after a newer, and the last is repeated until it arrives. An unchanged value costs
    /// nothing. A channel carries at most 16 such types each way.
    pub fn send_delta<M: Message>(&mut self, value: &M) -> Result<()> {
        const {
            let unreliable = matches!(M::DELIVERY, Delivery::Unreliable);
            assert!(unreliable, "only unreliable messages are sent as deltas");
        }
        let limit = M::MAX_BYTES.min(MAX_UNRELIABLE_BYTES);
        let value = self.encode(M::ID, limit, |bytes| value.encode(bytes))?;
        self.deltas.set(M::ID, value)
    }

    /// Sends a request. At most 256 calls can be open; to make room, those past their timeout
    /// lapse.
    pub fn call<R: Rpc>(&mut self, request: &R, timeout: Duration) -> Result<Call<R>> {
        let body = self.encode(R::ID, R::MAX_BYTES, |bytes| request.encode(bytes))?;
        let deadline = self.now.saturating_add(timeout);
        self.calls
            .open(self.peer, self.now, deadline, body, &mut self.outbox)
    }

    /// A call's outcome, once, or `None` while it is still open.
    pub fn poll_reply<R: Rpc>(&mut self, call: &Call<R>) -> Option<Result<R::Reply, CallError>> {
        if call.peer != self.peer {
            return Some(Err(CallError::Unknown));
        }
        self.calls.poll(call, self.now, self.closed)
    }

    /// Answers a call that came in on this channel.
    pub fn reply<R: Rpc>(&mut self, to: Responder<R>, reply: &R::Reply) -> Result<()> {
        let call = to.0;
        if call.peer != self.peer {
            let text = format!(
                "the call came from {}, and this channel leads to {}",
                call.peer, self.peer
            );
            return Err(TransportError::Invalid(text));
        }
        let body = self.encode(R::ID, R::MAX_REPLY_BYTES, |bytes| {
            bytes.extend(tnx_core::netcode::to_bytes(reply))
        })?;
        self.outbox
            .push_numbered(Kind::Reply, R::ID, call.number, body)
    }

    /// The oldest message that has arrived and has not been taken. A session takes them all, and
    /// gives a game its own as letters.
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

    pub(crate) fn bulk_progress(&self) -> Option<f32> {
        self.inbox.bulk_progress()
    }

    /// Counted from the connection's start: the bytes of bulk messages that wait for room.
    pub(crate) fn waiting_bulk(&self) -> Range<u64> {
        self.outbox.bulk.waiting()
    }

    /// What the peer may send.
    pub fn limits(&self) -> Limits {
        self.inbox.limiter.limits
    }

    /// Changes what the peer may send from now on.
    pub fn set_limits(&mut self, limits: Limits) {
        self.inbox.limiter.limits = limits;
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
    pub(crate) fn deliver_to(&mut self, other: &mut Self) -> std::result::Result<(), Violation> {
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

    pub(crate) fn take_datagram(&mut self, mut bytes: &[u8]) -> Result<(), Violation> {
        self.inbox.limiter.admit_bytes(self.now, bytes.len())?;
        loop {
            let header = Header::take(&mut bytes)?;
            self.inbox
                .limiter
                .admit_message(self.now, Delivery::Unreliable, header.len)?;
            let body = bytes.split_off(..header.len).ok_or(CUT_SHORT)?;
            self.take_frame(Delivery::Unreliable, header, body.to_vec())?;
            if bytes.is_empty() {
                return Ok(());
            }
        }
    }

    pub(crate) fn take_stream(
        &mut self,
        delivery: Delivery,
        mut bytes: &[u8],
    ) -> Result<(), Violation> {
        self.inbox.limiter.admit_bytes(self.now, bytes.len())?;
        while let Some((header, body)) = self.inbox.assemble(self.now, delivery, &mut bytes)? {
            self.take_frame(delivery, header, body)?;
        }
        Ok(())
    }

    fn take_frame(
        &mut self,
        delivery: Delivery,
        header: Header,
        body: Vec<u8>,
    ) -> Result<(), Violation> {
        let Header { kind, id, .. } = header;
        let mut rest = &body[..];
        let (call, body) = match (kind, delivery) {
            (Kind::Plain, _) => (None, body),
            (Kind::Call, Delivery::Reliable) => (Some(take_number(&mut rest)?), rest.to_vec()),
            (Kind::Reply, Delivery::Reliable) => {
                self.calls
                    .take_reply(self.now, id, take_number(&mut rest)?, rest);
                return Ok(());
            }
            (Kind::Delta, Delivery::Unreliable) => {
                let Some(value) = self.deltas.take_delta(id, rest)? else {
                    return Ok(());
                };
                check_size(value.len(), self.inbox.limiter.limits.message_bytes)?;
                (None, value)
            }
            (Kind::DeltaAck, Delivery::Unreliable) => {
                self.deltas.take_ack(id, take_number(&mut rest)?);
                return Ok(());
            }
            _ => return Err("a message did not travel as its kind does".into()),
        };
        self.inbox.push(Incoming {
            peer: self.peer,
            id,
            delivery,
            call,
            body,
        })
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
        self.inbox = inbox::Inbox::new(self.limits());
    }
}
