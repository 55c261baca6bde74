//! One connection on the server, from its welcome on.

use std::time::Duration;

use smart_default::SmartDefault;
use tnx_core::TICK_PERIOD;
use tnx_core::netcode::Order;

use super::inputs::RemoteInput;
use super::log::{Log, Reader};
use crate::allowance::Allowance;
use crate::channel::{Malformed, NetChannel};
use crate::error::Result;
use crate::session::messages::{Issue, Pace, Progress, Restart, Snapshot};
use crate::session::protocol::{ORDER_BURST, order_cost};
use crate::trust::Fingerprint;

/// A client hears where it stands in time with every fourth packet.
const PACE_EVERY: u8 = 4;
/// The least time between two snapshots for one client.
const SNAPSHOT_PAUSE: Duration = Duration::from_secs(2);
/// Requests and lines of chat: how many at once, and the time that earns another.
const BURST: u32 = 16;
const REFILL: Duration = Duration::from_millis(250);

#[derive(SmartDefault)]
pub(super) struct Peer {
    pub name: String,
    pub players: Vec<u32>,
    pub input: RemoteInput,
    /// `None` until its first [`Restart`].
    reader: Option<Reader>,
    #[default(true)]
    needs_restart: bool,
    #[default(true)]
    pub needs_snapshot: bool,
    next_snapshot: Duration,
    /// Where its last snapshot ends in the bulk stream.
    snapshot_end: u64,
    /// Of its packets since the last [`Pace`], the one that took longest.
    slowest: Option<Pace>,
    packets: u8,
    /// For requests and chat.
    allowance: Allowance,
    order_allowance: Allowance,
    /// The parts of an order that have come so far.
    order: Vec<u8>,
    /// How far past the server's tick its latest input has reached. It fades by a tick with each packet.
    lead: u64,
    pub is_lockstep: bool,
    /// Its certificate, if it can take over as the host.
    pub fingerprint: Option<Fingerprint>,
    pub has_succession: bool,
    /// When it is closed, if its session is over.
    pub closes_at: Option<Duration>,
}

impl Peer {
    pub fn new(name: String, players: Vec<u32>, idle: &[u32]) -> Self {
        Self {
            name,
            input: RemoteInput::new(idle.repeat(players.len())),
            players,
            ..Self::default()
        }
    }

    pub fn hear(&mut self, tick: u64, log: &Log, progress: &Progress) -> Result<(), Malformed> {
        let stamp = progress.stamp;
        if (self.slowest.as_ref()).is_none_or(|pace| tick + pace.stamp > pace.tick + stamp) {
            self.slowest = Some(Pace { stamp, tick });
        }
        if let Some(reader) = &mut self.reader {
            reader.acknowledge(log, progress.needed, progress.later)?;
            // Only now that it is heard again is a snapshot worth making.
            self.needs_restart = reader.is_lost(log);
            self.needs_snapshot |= self.needs_restart;
        }
        self.input.receive(tick, progress)?;
        self.lead = (self.input.next.saturating_sub(tick)).max(self.lead.saturating_sub(1));
        Ok(())
    }

    /// Whether it may make one more request, or say one more line.
    pub fn is_allowed(&mut self, now: Duration) -> bool {
        self.allowance.spend(now, REFILL, BURST * REFILL)
    }

    /// Takes part of an order, and with the last gives it.
    pub fn hear_order(&mut self, now: Duration, part: Issue) -> Result<Option<Order>, Malformed> {
        self.order.extend(part.bytes);
        if self.order.len() > Order::MAX_PLAYER_BYTES {
            return Err(Malformed("its order is over 256 KiB"));
        }
        let Some(bytes) = part.is_last.then(|| std::mem::take(&mut self.order)) else {
            return Ok(None);
        };
        // A client keeps to one burst, but an outage can hold back five seconds of its orders.
        match (self.order_allowance).spend(now, order_cost(bytes.len()), 3 * ORDER_BURST) {
            true => Ok(Some(Order::Player {
                player: part.player,
                bytes,
            })),
            false => Err(Malformed("it issues over 16 orders or 64 KiB a second")),
        }
    }

    /// How far past the server's tick its guesses will be when news that is sent now arrives, if it guesses.
    pub fn reach(&self, rtt: Duration) -> Option<u64> {
        let guesses = !self.is_lockstep && !self.players.is_empty() && self.closes_at.is_none();
        guesses.then(|| rtt.div_duration_f64(TICK_PERIOD) as u64 + self.lead)
    }

    pub fn has_all(&self, log: &Log) -> bool {
        (self.reader.as_ref()).is_none_or(|reader| reader.has_all(log) || reader.is_lost(log))
    }

    /// Not before the last has left, or a client that takes them slowly would pile them up.
    pub fn is_due_a_snapshot(&self, now: Duration, channel: &NetChannel) -> bool {
        self.needs_snapshot
            && now >= self.next_snapshot
            && self.closes_at.is_none()
            && channel.waiting_bulk().start >= self.snapshot_end
    }

    pub fn send_snapshot(
        &mut self,
        now: Duration,
        (restart, snapshot): (&Restart, &Snapshot),
        channel: &mut NetChannel,
    ) -> Result<()> {
        (self.needs_snapshot, self.next_snapshot) = (false, now + SNAPSHOT_PAUSE);
        if std::mem::take(&mut self.needs_restart) {
            self.reader = Some(Reader::starting_at(restart.sequence));
            channel.send(restart)?;
        }
        channel.send(snapshot)?;
        self.snapshot_end = channel.waiting_bulk().end;
        Ok(())
    }

    pub fn send_packet(
        &mut self,
        now: Duration,
        log: &Log,
        channel: &mut NetChannel,
    ) -> Result<()> {
        self.packets = (self.packets + 1) % PACE_EVERY;
        if let Some(pace) = self.slowest.take_if(|_| self.packets == 0) {
            channel.send(&pace)?;
        }
        match &mut self.reader {
            Some(reader) => reader.send(now, log, channel),
            None => Ok(()),
        }
    }
}
