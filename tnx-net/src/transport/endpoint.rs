use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::BytesMut;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Incoming, Transmit};

use super::config::{self, TokenClock};
use super::event::TransportEvent;
use super::gate::{self, Verdict};
use super::peer::{Peer, Phase, Shared};
use crate::channel::{Limits, Message, NetChannel};
use crate::datagram::{Datagrams, MAX_DATAGRAM_BYTES};
use crate::error::{Result, invalid};
use crate::peer_id::PeerId;
use crate::trust::{Identity, ServerCheck};

/// The most answers to strangers that wait for one call of `transmit`.
const MAX_ANSWERS: usize = 256;

/// A server's connections, or a client's one.
pub struct Endpoint {
    shared: Shared,
    peers: BTreeMap<PeerId, Box<Peer>>,
    /// QUIC reuses its handles, so each maps to the newest peer that had it.
    ids: BTreeMap<ConnectionHandle, PeerId>,
    next_id: u64,
    /// Retries, refusals and resets, which belong to no connection.
    answers: VecDeque<(SocketAddr, Vec<u8>)>,
    limits: Limits,
    token_clock: Arc<TokenClock>,
    now: Duration,
}

impl Endpoint {
    /// A server. A seed makes QUIC's own random choices repeatable; keys stay random.
    pub fn server(identity: &Identity, seed: Option<u64>) -> Result<Self> {
        let clock = Arc::<TokenClock>::default();
        let quic = config::endpoint(Some(config::server(identity, clock.clone())?), seed);
        Ok(Self::new(quic, Limits::FROM_CLIENT, clock))
    }

    /// A client, which starts to connect at its first `transmit`.
    pub fn client(
        server: SocketAddr,
        check: &ServerCheck,
        now: Duration,
        seed: Option<u64>,
    ) -> Result<Self> {
        let (verifier, name) = check.verifier(server)?;
        let config = config::client(verifier)?;
        let mut this = Self::new(
            config::endpoint(None, seed),
            Limits::FROM_SERVER,
            Arc::default(),
        );
        this.now = now;
        let shared = &mut this.shared;
        let (handle, connection) =
            (shared
                .quic
                .connect(shared.origin + now, config, server, &name))
            .map_err(|error| invalid(format!("cannot connect to {server}: {error}")))?;
        this.add(handle, connection);
        Ok(this)
    }

    fn new(quic: quinn_proto::Endpoint, limits: Limits, token_clock: Arc<TokenClock>) -> Self {
        Self {
            shared: Shared {
                quic,
                events: VecDeque::new(),
                buffer: Vec::with_capacity(MAX_DATAGRAM_BYTES),
                origin: Instant::now(),
            },
            peers: BTreeMap::new(),
            ids: BTreeMap::new(),
            next_id: 0,
            answers: VecDeque::new(),
            limits,
            token_clock,
            now: Duration::ZERO,
        }
    }

    /// Takes in one UDP datagram. One that makes no sense is dropped.
    pub fn receive(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        let now = self.advance(now);
        if datagram.len() > MAX_DATAGRAM_BYTES {
            return;
        }
        self.token_clock.set(now);
        let shared = &mut self.shared;
        shared.buffer.clear();
        let bytes = BytesMut::from(datagram);
        let instant = shared.origin + now;
        match (shared.quic).handle(instant, from, None, None, bytes, &mut shared.buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(peer) = self.ids.get(&handle).and_then(|id| self.peers.get_mut(id)) {
                    peer.receive(now, event, datagram.len(), &mut self.shared);
                }
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                if let Some(answer) = self.admit(incoming, datagram.len()) {
                    self.answer(&answer);
                }
            }
            Some(DatagramEvent::Response(answer)) => self.answer(&answer),
            None => {}
        }
    }

    /// Runs the timers, and calls `send` with each datagram that is due.
    pub fn transmit(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        let now = self.advance(now);
        for (to, datagram) in self.answers.drain(..) {
            send(to, &datagram);
        }
        self.peers.retain(|_, peer| {
            peer.transmit(now, &mut self.shared, send);
            !peer.is_finished()
        });
    }

    /// The oldest event that has not been taken.
    pub fn next_event(&mut self) -> Option<TransportEvent> {
        let event = self.shared.events.pop_front()?;
        if let TransportEvent::Closed(id, _) = &event
            && let Some(peer) = self.peers.get_mut(id)
        {
            peer.phase = Phase::Forgotten;
            peer.channel.discard_incoming();
        }
        Some(event)
    }

    /// The newest, left in its place.
    pub(crate) fn latest_event(&self) -> Option<&TransportEvent> {
        self.shared.events.back()
    }

    /// A peer's channel, from its `Connected` until its `Closed` has been taken.
    pub fn channel(&mut self, peer: PeerId) -> Option<&mut NetChannel> {
        let peer = self.peers.get_mut(&peer)?;
        peer.channel.now = self.now;
        matches!(peer.phase, Phase::Open | Phase::Closing).then_some(&mut peer.channel)
    }

    /// Queues a message for a peer, if that has a channel.
    pub(crate) fn send(&mut self, peer: PeerId, message: &impl Message) -> Result<()> {
        self.channel(peer).map_or(Ok(()), |it| it.send(message))
    }

    /// Where a peer's datagrams come from.
    pub fn address(&self, peer: PeerId) -> Option<SocketAddr> {
        Some(self.peers.get(&peer)?.quic.remote_address())
    }

    /// Ends a connection at the next `transmit`, dropping what is unsent or unread. The peer is
    /// told the code and the first 1,000 bytes of the reason.
    pub fn close(&mut self, now: Duration, peer: PeerId, code: u32, reason: &str) {
        let now = self.advance(now);
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.close_by_us(now, code, reason, &mut self.shared);
        }
    }

    /// As [`close`](Self::close), but first waits up to a second for the game's reliable messages
    /// and calls to arrive.
    pub fn finish(&mut self, now: Duration, peer: PeerId, code: u32, reason: &str) {
        let now = self.advance(now);
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.finish(now, code, reason, &mut self.shared);
        }
    }

    /// Whether any connection waits for that.
    pub fn is_finishing(&self) -> bool {
        self.peers.values().any(|peer| peer.is_finishing())
    }

    /// The channel of a connection that has ended, with the outcomes of its calls.
    pub(crate) fn take_channel(&mut self, id: PeerId) -> Option<NetChannel> {
        let mut spare = NetChannel::new(id, self.limits, self.now);
        spare.close();
        Some(std::mem::replace(
            &mut self.peers.get_mut(&id)?.channel,
            spare,
        ))
    }

    /// How many handshakes are under way.
    pub fn handshakes(&self) -> usize {
        self.peers
            .values()
            .filter(|peer| peer.phase == Phase::Handshake)
            .count()
    }

    /// QUIC's time must not run backwards.
    fn advance(&mut self, now: Duration) -> Duration {
        self.now = self.now.max(now);
        self.now
    }

    fn admit(&mut self, incoming: Incoming, bytes: usize) -> Option<Transmit> {
        let connections = self.peers.values();
        let verdict = gate::judge(
            incoming.remote_address(),
            incoming.remote_address_validated(),
            connections.map(|peer| (peer.quic.remote_address(), peer.phase == Phase::Handshake)),
        );
        let instant = self.shared.origin + self.now;
        let Shared { quic, buffer, .. } = &mut self.shared;
        match verdict {
            Verdict::Accept => match quic.accept(incoming, instant, buffer, None) {
                Ok((handle, connection)) => self.add(handle, connection).count_in(bytes),
                Err(error) => return error.response,
            },
            Verdict::Validate => match quic.retry(incoming, buffer) {
                Ok(retry) => return Some(retry),
                Err(error) => quic.ignore(error.into_incoming()),
            },
            Verdict::Ignore => quic.ignore(incoming),
            Verdict::Refuse => return Some(quic.refuse(incoming, buffer)),
        }
        None
    }

    fn add(&mut self, handle: ConnectionHandle, connection: Connection) -> &mut Peer {
        let id = PeerId(self.next_id);
        self.next_id += 1;
        self.ids.insert(handle, id);
        let peer = Peer::new(id, handle, connection, self.limits, self.now);
        self.peers.entry(id).or_insert(Box::new(peer))
    }

    fn answer(&mut self, answer: &Transmit) {
        if self.answers.len() < MAX_ANSWERS {
            let datagram = self.shared.buffer[..answer.size].to_vec();
            self.answers.push_back((answer.destination, datagram));
        }
    }
}

impl Datagrams for Endpoint {
    fn receive(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        self.receive(now, from, datagram);
    }

    fn transmit(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        self.transmit(now, send);
    }
}
