//! The authority. It runs each tick once, on whatever input has arrived, and never waits.

mod inputs;
mod listening;
mod log;
mod peer;
mod scheduling;
mod seating;
mod state;
mod succession;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tnx_core::World;
use tnx_core::netcode::{COMPARED_EVERY, Netcode, Order, Role, Run, Slot};

use self::log::Log;
use self::peer::Peer;
pub use self::state::{Server, ServerSettings};
use super::batch::BATCH_TICKS;
use super::build::Build;
use super::loopback::Loopback;
use super::mail::{Mail, one_line};
use super::messages::{Chat, Restart, Snapshot, Succession};
use super::protocol::{MAX_NAME_BYTES, code};
use crate::channel::NetChannel;
use crate::peer_id::PeerId;
use crate::transport::Endpoint;

/// The least time between two snapshots. All who wait meanwhile share the next.
const SNAPSHOT_PAUSE: Duration = Duration::from_millis(250);
/// How long clients get to receive the last ticks of a session.
const LINGER: Duration = Duration::from_secs(3);
/// The time between packets, once no more ticks run.
const PACKET_PERIOD: Duration = Duration::from_millis(16);

impl Server {
    /// Makes `world` the authority.
    pub fn new(endpoint: Endpoint, settings: ServerSettings, world: &mut World) -> Self {
        let mut server = Self {
            endpoint,
            own_channels: (!settings.players.is_empty()).then(Loopback::default),
            settings,
            build: Build::of(world),
            awaiting_hello: BTreeMap::new(),
            peers: BTreeMap::new(),
            reservations: Vec::new(),
            expected_until: None,
            succession: Succession::default(),
            has_code: false,
            farewell: code::ENDED,
            scheduled: VecDeque::new(),
            log: Log::default(),
            batch: Run::default(),
            hash: None,
            words: world.inputs().all_words().to_vec(),
            session: 0,
            next_tick: world.tick(),
            next_snapshot: Duration::ZERO,
            last_packet: Duration::ZERO,
            is_draining: false,
            desyncs: 0,
            mail: Mail::default(),
            idle: world.inputs().idle_words(),
            staged: Vec::new(),
            own: Vec::new(),
            ids: Vec::new(),
        };

        server.open_session(world);
        server
    }

    /// Seats the server's own players. Any other human's Soul, as from a save, has nobody behind it.
    fn open_session(&mut self, world: &mut World) {
        self.session = world.session_number();
        world.take_role(Role::Authority, &self.settings.players);
        for player in 0..world.players() {
            let name = one_line(&self.settings.name, MAX_NAME_BYTES);
            let order = match (self.settings.players.contains(&player), world.slot(player)) {
                (true, Slot::Free | Slot::Bot | Slot::Away) => Order::Join { player, name },
                (false, Slot::Connected) => Order::Disconnect { player },
                _ => continue,
            };
            world.waiting_orders().push_back(order);
        }
    }

    /// Takes what has arrived, and gives the world the coming tick's input.
    pub fn before_tick(&mut self, now: Duration, world: &mut World) {
        self.listen(now, world);
        self.schedule_orders(world);
        let tick = world.tick();
        let width = self.idle.len();
        debug_assert_eq!(tick, self.next_tick, "the server runs each tick once");
        self.staged.clear();
        (0..world.players()).for_each(|_| self.staged.extend(&self.idle));
        world.sample_seats(tick, &mut self.own);
        let remote = self
            .peers
            .values_mut()
            .filter(|peer| peer.closes_at.is_none());
        let rows = remote.map(|peer| (&peer.players[..], peer.input.take(tick)));
        for (players, row) in rows.chain([(world.local_players(), &self.own[..])]) {
            for (player, words) in players.iter().zip(row.chunks(width.max(1))) {
                self.staged[*player as usize * width..][..width].copy_from_slice(words);
            }
        }
        world.give_words(&self.staged);
        let is_compared = tick.is_multiple_of(COMPARED_EVERY) && !self.peers.is_empty();
        self.hash = is_compared.then(|| world.hash());
    }

    /// Confirms the tick that has just run.
    pub fn after_tick(&mut self, now: Duration, world: &mut World) {
        let words = world.inputs().all_words();
        let orders = world.last_orders();
        self.batch.push(&self.words, words, orders);
        words.clone_into(&mut self.words);
        self.next_tick = world.tick();
        if orders.iter().any(Order::is_barrier) {
            // A client's keyframe of this tick is of the world after the travel.
            self.hash = None;
        }
        // With history it would otherwise confirm events only as they leave the window.
        let _ = world.confirm(world.tick());
        if world.session_number() != self.session {
            self.end_session(now);
            self.open_session(world);
        }
        if (world.tick() - 1).is_multiple_of(BATCH_TICKS) {
            self.expire_reservations(now, world);
            self.send_succession();
            self.close_batch();
            self.send_snapshots(now, world);
            self.send_packets(now);
        }
    }

    /// Call this instead of the other two once no more ticks will run, until it says that every
    /// client has had the last of them, or its time to get them.
    pub fn finish(&mut self, now: Duration, world: &mut World) -> bool {
        self.is_draining = true;
        self.end_session(now);
        self.listen(now, world);
        self.close_batch();
        if now >= self.last_packet + PACKET_PERIOD {
            self.send_packets(now);
        }
        let mut served = Vec::from_iter(self.peers.keys().copied());
        served.retain(|id| self.peers[id].has_all(&self.log));
        for id in served {
            // A snapshot may still be on its way.
            if (self.channel(id)).is_none_or(|channel| channel.stats().queued_bytes == 0) {
                self.close(now, id, self.farewell, self.parting_words());
            }
        }
        self.peers.is_empty() && !self.endpoint.is_finishing()
    }

    fn end_session(&mut self, now: Duration) {
        self.reservations.clear();
        self.scheduled.clear();
        for peer in self.peers.values_mut() {
            peer.closes_at.get_or_insert(now + LINGER);
        }
    }

    fn close_batch(&mut self) {
        if self.batch.ticks() > 0 {
            let run = std::mem::take(&mut self.batch);
            self.log.push(self.hash.take(), run.encode());
        }
    }

    fn send_snapshots(&mut self, now: Duration, world: &World) {
        let is_due = |(id, peer): (&PeerId, &Peer)| {
            (self.endpoint.channel(*id)).is_some_and(|channel| peer.is_due_a_snapshot(now, channel))
        };
        if now < self.next_snapshot || !self.peers.iter().any(is_due) {
            return;
        }
        self.next_snapshot = now + SNAPSHOT_PAUSE;
        let restart = Restart {
            sequence: self.log.next,
            tick: world.tick(),
            words: self.words.clone(),
        };
        let snapshot = Snapshot {
            tick: world.tick(),
            hash: world.hash(),
            bytes: world.snapshot(),
        };
        self.send_to_each(now, |peer, _, channel| {
            match peer.is_due_a_snapshot(now, channel) {
                true => peer.send_snapshot(now, (&restart, &snapshot), channel),
                false => Ok(()),
            }
        });
    }

    fn send_packets(&mut self, now: Duration) {
        self.last_packet = now;
        self.send_to_each(now, |peer, log, channel| {
            peer.send_packet(now, log, channel)
        });
        let is_over = |(id, peer): (&PeerId, &Peer)| (now >= peer.closes_at?).then_some(*id);
        for id in Vec::from_iter(self.peers.iter().filter_map(is_over)) {
            self.close(now, id, self.farewell, "the session is over");
        }
    }

    /// A client that cannot be sent to is closed.
    fn send_to_each(
        &mut self,
        now: Duration,
        mut send: impl FnMut(&mut Peer, &Log, &mut NetChannel) -> crate::error::Result<()>,
    ) {
        let mut failures = Vec::new();
        for (id, peer) in &mut self.peers {
            let channel = self.endpoint.channel(*id);
            if let Some(Err(error)) = channel.map(|channel| send(peer, &self.log, channel)) {
                failures.push((*id, error.to_string()));
            }
        }
        for (id, cause) in failures {
            self.close(now, id, code::REMOVED, &cause);
        }
    }

    /// Sends a client away for good, with its players if it has any.
    pub fn disconnect(&mut self, now: Duration, world: &mut World, id: PeerId, reason: &str) {
        if self.peers.contains_key(&id) {
            self.release(world, id, true);
            self.close(now, id, code::REMOVED, reason);
        }
    }

    /// The connection of its own players, if it has any.
    pub fn own_channels(&mut self) -> Option<&mut Loopback> {
        self.own_channels.as_mut()
    }

    /// Says a line of chat to everyone.
    pub fn say(&mut self, text: &str) {
        let player = self.settings.players.first().copied();
        self.announce(Chat::new(player, &self.settings.name, text));
    }

    /// Lets nobody new in. Players may still return within their grace period.
    pub fn drain(&mut self) {
        self.is_draining = true;
    }

    /// Each connection that has been let in, and its players.
    pub fn clients(&self) -> impl Iterator<Item = (PeerId, &[u32])> {
        let present = self
            .peers
            .iter()
            .filter(|(_, peer)| peer.closes_at.is_none());
        present.map(|(id, peer)| (*id, &peer.players[..]))
    }

    /// What a client that has been let in is called.
    pub fn name_of(&self, id: PeerId) -> Option<&str> {
        Some(&self.peers.get(&id)?.name)
    }

    /// How it treats those who come.
    pub fn settings(&self) -> &ServerSettings {
        &self.settings
    }

    /// The channel to a client that has been let in.
    pub fn channel(&mut self, id: PeerId) -> Option<&mut NetChannel> {
        self.endpoint
            .channel(id)
            .filter(|_| self.peers.contains_key(&id))
    }

    /// How many mismatched hashes clients have reported.
    pub fn desyncs(&self) -> u64 {
        self.desyncs
    }

    /// Chat, and the game's own messages.
    pub fn mail(&mut self) -> &mut Mail {
        &mut self.mail
    }

    /// Where its datagrams go in and come out.
    pub fn endpoint(&mut self) -> &mut Endpoint {
        &mut self.endpoint
    }
}
