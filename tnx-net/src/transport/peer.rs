//! One connection: QUIC below, a channel above.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{Connection, ConnectionEvent, ConnectionHandle, Dir, Event, StreamEvent};

use super::event::{CloseReason, LIMIT_CODE, TransportEvent};
use super::streams::{self, Streams};
use crate::channel::{Limits, NetChannel, Violation};
use crate::datagram::header_bytes;
use crate::peer_id::PeerId;
use crate::trust::printable;

/// After sending messages, acknowledgements wait this long for the next ones, to share their
/// packet. It is a little more than the gap between packets at 64 a second.
const ACK_HOLD: Duration = Duration::from_millis(20);
/// A datagram of this size suggests a transfer, whose acknowledgements cannot wait.
const FULL_DATAGRAM: usize = 1100;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// QUIC repeats a lost handshake so slowly that, on a long and lossy path, the server may give up
/// first. Only clients send copies: a server's would amplify forged requests.
const HANDSHAKE_COPIES: u32 = 3;
/// The bit that marks a packet of the handshake.
const LONG_HEADER: u8 = 0x80;
const MAX_REASON_BYTES: usize = 1000;
/// How long a close waits for the reliable messages before it to arrive.
const FLUSH_TIME: Duration = Duration::from_secs(1);

/// A close that waits for those.
struct PendingClose {
    code: u32,
    text: String,
    deadline: Duration,
}

/// What the connections of an endpoint share.
pub(super) struct Shared {
    pub quic: quinn_proto::Endpoint,
    pub events: VecDeque<TransportEvent>,
    pub buffer: Vec<u8>,
    /// QUIC counts in instants. Only differences from this one matter.
    pub origin: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Handshake,
    Open,
    /// `Closed` is among the events, and the channel can still be read.
    Closing,
    /// Nobody above knows of it any more. QUIC may still repeat the close.
    Forgotten,
}

pub(super) struct Peer {
    id: PeerId,
    handle: ConnectionHandle,
    pub quic: Connection,
    pub channel: NetChannel,
    pub phase: Phase,
    streams: Streams,
    pending_close: Option<PendingClose>,
    started: Duration,
    /// When QUIC next has something to do.
    wake: Duration,
    hold_until: Duration,
    transfer_until: Duration,
}

impl Peer {
    pub fn new(
        id: PeerId,
        handle: ConnectionHandle,
        quic: Connection,
        limits: Limits,
        now: Duration,
    ) -> Self {
        Self {
            id,
            handle,
            quic,
            channel: NetChannel::new(id, limits, now),
            phase: Phase::Handshake,
            streams: Streams::default(),
            pending_close: None,
            started: now,
            wake: now,
            hold_until: now,
            transfer_until: now,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.phase == Phase::Forgotten && self.quic.is_drained()
    }

    pub fn receive(
        &mut self,
        now: Duration,
        event: ConnectionEvent,
        bytes: usize,
        shared: &mut Shared,
    ) {
        self.count_in(bytes);
        self.note_size(now, bytes);
        self.quic.handle_event(event);
        self.wake = now;
        self.settle(now, shared);
    }

    pub fn transmit(
        &mut self,
        now: Duration,
        shared: &mut Shared,
        send: &mut dyn FnMut(SocketAddr, &[u8]),
    ) {
        if let Some(PendingClose { code, text, .. }) =
            self.pending_close.take_if(|it| now >= it.deadline)
        {
            self.close_by_us(now, code, &text, shared);
        }
        let open = self.phase == Phase::Open;
        let sending = open && (self.channel.has_work(now) || self.pending_close.is_some());
        let holding = open && now < self.hold_until && now >= self.transfer_until;
        if !sending && (holding || now < self.wake) {
            return;
        }
        let instant = shared.origin + now;
        self.quic.handle_timeout(instant);
        if self.phase == Phase::Handshake && now >= self.started + HANDSHAKE_TIMEOUT {
            self.close(
                now,
                0,
                "the handshake took too long",
                CloseReason::TimedOut,
                shared,
            );
        }
        self.settle(now, shared);
        if self.phase == Phase::Open {
            self.flush(now);
        }
        if sending {
            self.hold_until = now + ACK_HOLD;
        }
        loop {
            shared.buffer.clear();
            let Some(datagram) = self.quic.poll_transmit(instant, 1, &mut shared.buffer) else {
                break;
            };
            let to = datagram.destination;
            let bytes = &shared.buffer[..datagram.size];
            let shaking_hands = self.quic.side().is_client() && bytes[0] & LONG_HEADER != 0;
            for _ in 0..if shaking_hands { HANDSHAKE_COPIES } else { 1 } {
                self.channel.stats.packets_out += 1;
                self.channel.stats.bytes_out += (bytes.len() + header_bytes(to)) as u64;
                send(to, bytes);
            }
            self.note_size(now, bytes.len());
        }
        let path = self.quic.stats().path;
        self.channel
            .note_path(path.rtt, path.sent_packets, path.lost_packets);
        let timeout = self.quic.poll_timeout();
        self.wake = timeout.map_or(Duration::MAX, |at| {
            at.saturating_duration_since(shared.origin)
        });
    }

    /// Closes once the game's reliable messages have arrived.
    pub fn finish(&mut self, now: Duration, code: u32, text: &str, shared: &mut Shared) {
        if self.phase != Phase::Open || !self.channel.has_sent_mail {
            return self.close_by_us(now, code, text, shared);
        }
        self.pending_close.get_or_insert_with(|| PendingClose {
            code,
            text: text.to_owned(),
            deadline: now + FLUSH_TIME,
        });
    }

    pub fn is_finishing(&self) -> bool {
        self.pending_close.is_some()
    }

    pub fn close_by_us(&mut self, now: Duration, code: u32, reason: &str, shared: &mut Shared) {
        let text = printable(reason);
        self.close(now, code, reason, CloseReason::ByUs { code, text }, shared);
    }

    /// Tells the peer `code` and `text`, and the owner `reason`.
    fn close(
        &mut self,
        now: Duration,
        code: u32,
        text: &str,
        reason: CloseReason,
        shared: &mut Shared,
    ) {
        let text = &text[..text.floor_char_boundary(MAX_REASON_BYTES)];
        self.quic.close(
            shared.origin + now,
            code.into(),
            Bytes::copy_from_slice(text.as_bytes()),
        );
        self.wake = now;
        self.channel.discard_incoming();
        self.end(reason, shared);
    }

    pub fn count_in(&mut self, bytes: usize) {
        self.channel.stats.packets_in += 1;
        self.channel.stats.bytes_in += (bytes + header_bytes(self.quic.remote_address())) as u64;
    }

    fn note_size(&mut self, now: Duration, bytes: usize) {
        if bytes >= FULL_DATAGRAM {
            self.transfer_until = now + 2 * self.quic.rtt() + ACK_HOLD;
        }
    }

    fn flush(&mut self, now: Duration) {
        self.channel.prepare(now);
        while let Some(datagram) = self.channel.outbox.take_datagram() {
            // A peer that takes no datagrams loses them, as an unreliable message may be lost.
            let _ = self.quic.datagrams().send(datagram.into(), true);
        }
        self.streams.write(now, &mut self.quic, &mut self.channel);
        if self.pending_close.is_some() && self.channel.outbox.reliable.front().is_none() {
            self.streams.finish(&mut self.quic);
        }
    }

    /// Acts on all that QUIC has to report.
    fn settle(&mut self, now: Duration, shared: &mut Shared) {
        while let Some(event) = self.quic.poll_endpoint_events() {
            if let Some(answer) = shared.quic.handle_event(self.handle, event) {
                self.quic.handle_event(answer);
            }
        }
        self.channel.now = now;
        while let Some(event) = self.quic.poll() {
            if matches!(self.phase, Phase::Handshake | Phase::Open)
                && let Err(text) = self.react(event, shared)
            {
                let told = format!("a limit was broken: {text}");
                self.close(now, LIMIT_CODE, &told, CloseReason::Limit(text), shared);
            }
        }
    }

    fn react(&mut self, event: Event, shared: &mut Shared) -> Result<(), Violation> {
        match event {
            Event::Connected => {
                debug_assert!(
                    !self.quic.is_handshaking(),
                    "no secret may go to an unchecked server"
                );
                self.streams.open(&mut self.quic)?;
                self.phase = Phase::Open;
                self.channel.stats.rtt = self.quic.rtt();
                shared.events.push_back(TransportEvent::Connected(self.id));
            }
            Event::ConnectionLost { reason } => {
                let checking = self.phase == Phase::Handshake && self.quic.side().is_client();
                self.end(CloseReason::from_quic(reason, checking), shared);
            }
            Event::DatagramReceived => {
                while let Some(datagram) = self.quic.datagrams().recv() {
                    self.channel.take_datagram(&datagram)?;
                }
            }
            Event::Stream(StreamEvent::Opened { .. }) => {
                while let Some(id) = self.quic.streams().accept(Dir::Uni) {
                    streams::read(&mut self.quic, id, &mut self.channel)?;
                }
            }
            Event::Stream(StreamEvent::Readable { id }) => {
                streams::read(&mut self.quic, id, &mut self.channel)?;
            }
            Event::Stream(StreamEvent::Finished { .. }) => {
                if let Some(pending_close) = &mut self.pending_close {
                    pending_close.deadline = Duration::ZERO;
                }
            }
            Event::Stream(StreamEvent::Stopped { .. }) => return Err("it stopped a stream".into()),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, reason: CloseReason, shared: &mut Shared) {
        self.channel.close();
        self.pending_close = None;
        match self.phase {
            Phase::Closing | Phase::Forgotten => {}
            Phase::Handshake if self.quic.side().is_server() => {
                tracing::debug!(from = %self.quic.remote_address(), %reason, "a handshake failed");
                self.phase = Phase::Forgotten;
            }
            Phase::Handshake | Phase::Open => {
                self.phase = Phase::Closing;
                shared
                    .events
                    .push_back(TransportEvent::Closed(self.id, reason));
            }
        }
    }
}
