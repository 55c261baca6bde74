//! A simulated network path, on a clock of the caller's.

mod settings;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

pub use settings::LinkSettings;

use crate::datagram::header_bytes;

/// Datagrams past this many in transit are dropped.
const MAX_IN_TRANSIT: usize = 65_536;
/// The most that a reordered or duplicated datagram is held back.
const MAX_HOLD: Duration = Duration::from_millis(40);

/// One direction of a path. The same seed and the same calls give the same deliveries.
pub struct Link {
    /// How it behaves. A change affects what is sent from then on.
    pub settings: LinkSettings,
    random: u64,
    /// By time of arrival, then by order of sending.
    in_transit: BTreeMap<(Duration, u64), (SocketAddr, SocketAddr, Vec<u8>)>,
    sent: u64,
    /// When the bottleneck will have sent all that it holds.
    busy_until: Duration,
    last_arrival: Duration,
}

impl Link {
    /// An empty link.
    pub fn new(settings: LinkSettings, seed: u64) -> Self {
        Self {
            settings,
            random: seed,
            in_transit: BTreeMap::new(),
            sent: 0,
            busy_until: Duration::ZERO,
            last_arrival: Duration::ZERO,
        }
    }

    /// Whether nothing is on its way.
    pub fn is_empty(&self) -> bool {
        self.in_transit.is_empty()
    }

    /// Puts a datagram on its way.
    pub fn send(&mut self, now: Duration, from: SocketAddr, to: SocketAddr, datagram: &[u8]) {
        if self
            .settings
            .outages
            .iter()
            .any(|outage| outage.contains(&now))
        {
            return;
        }
        let Some(departure) = self.pass_bottleneck(now, datagram.len() + header_bytes(to)) else {
            return;
        };
        if self.happens(self.settings.loss_percent) {
            return;
        }
        let LinkSettings { rtt, jitter, .. } = self.settings;
        let delay = (rtt / 2 + jitter.mul_f64(self.fraction())).saturating_sub(jitter / 2);
        // Jitter alone keeps the order, as the queues that cause it do.
        self.last_arrival = self.last_arrival.max(departure + delay);
        let reordered = self.happens(self.settings.reorder_percent);
        self.schedule(reordered, from, to, datagram);
        if self.happens(self.settings.duplicate_percent) {
            self.schedule(true, from, to, datagram);
        }
    }

    /// The next datagram that has arrived by `now`, after its sender and its receiver.
    pub fn receive(&mut self, now: Duration) -> Option<(SocketAddr, SocketAddr, Vec<u8>)> {
        let first = self.in_transit.first_entry()?;
        (first.key().0 <= now).then(|| first.remove())
    }

    /// When a datagram has left the bottleneck, unless its queue is full.
    fn pass_bottleneck(&mut self, now: Duration, bytes: usize) -> Option<Duration> {
        let Some(rate) = self.settings.bits_per_second else {
            return Some(now);
        };
        if self.busy_until.saturating_sub(now) > self.settings.queue {
            return None;
        }
        let nanos = (bytes as u64 * 8_000_000_000).checked_div(rate)?;
        self.busy_until = self.busy_until.max(now) + Duration::from_nanos(nanos);
        Some(self.busy_until)
    }

    fn schedule(&mut self, held: bool, from: SocketAddr, to: SocketAddr, datagram: &[u8]) {
        let hold = if held {
            MAX_HOLD.mul_f64(self.fraction())
        } else {
            Duration::ZERO
        };
        if self.in_transit.len() < MAX_IN_TRANSIT {
            self.sent += 1;
            self.in_transit.insert(
                (self.last_arrival + hold, self.sent),
                (from, to, datagram.to_vec()),
            );
        }
    }

    fn happens(&mut self, percent: f64) -> bool {
        self.fraction() * 100.0 < percent
    }

    /// SplitMix64, as a number from 0 up to 1.
    fn fraction(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.random;
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }
}
