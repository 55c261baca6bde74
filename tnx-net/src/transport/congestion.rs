//! Congestion control that reads queueing from delay, so that random loss does not slow it.
//!
//! The window here governs streams. QUIC's own window is wider by a reserve, so unreliable
//! messages never wait behind a transfer.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::{Connection, RttEstimator};

const PACKET: u64 = crate::datagram::MAX_DATAGRAM_BYTES as u64;
const MIN_WINDOW: u64 = 4 * PACKET;
const INITIAL_WINDOW: u64 = 32 * PACKET;
const MAX_WINDOW: u64 = 2 << 20;
/// Holds 64 full packets a second over a round trip of 600 ms.
const RESERVE: u64 = 40 * PACKET;
/// Delay above the path's own, and above its jitter, that counts as a queue.
const QUEUE_TARGET: Duration = Duration::from_millis(20);
const MAX_JITTER: Duration = Duration::from_millis(80);
/// Loss above this is taken for a full buffer, too shallow to show as delay.
const HEAVY_LOSS_PERCENT: u64 = 30;
const LOSS_SAMPLE_BYTES: u64 = 160 * PACKET;
const MIN_SAMPLE_PACKETS: u32 = 8;

pub(super) struct DelayControlFactory;

impl ControllerFactory for DelayControlFactory {
    fn build(self: Arc<Self>, now: Instant, _mtu: u16) -> Box<dyn Controller> {
        Box::new(DelayControl {
            window: INITIAL_WINDOW,
            in_flight: 0,
            starting: true,
            growing: true,
            base_rtt: Duration::MAX,
            delivery_rate: 0.0,
            sample: Sample::new(now),
            jitter: Duration::ZERO,
            backed_off: None,
            suspicion: None,
            acked_bytes: 0,
            lost_bytes: 0,
        })
    }
}

/// The acknowledgements of about a quarter of a round trip.
#[derive(Clone)]
struct Sample {
    start: Instant,
    first_sent: Option<Instant>,
    packets: u32,
    bytes: u64,
    least_rtt: Duration,
    most_rtt: Duration,
    most_in_flight: u64,
}

impl Sample {
    fn new(start: Instant) -> Self {
        Self {
            start,
            first_sent: None,
            packets: 0,
            bytes: 0,
            least_rtt: Duration::MAX,
            most_rtt: Duration::ZERO,
            most_in_flight: 0,
        }
    }
}

/// A queue, and the window that is suspected of causing it.
#[derive(Clone, Copy)]
struct SuspectedQueue {
    window: u64,
    queue: Duration,
}

#[derive(Clone)]
pub(super) struct DelayControl {
    window: u64,
    in_flight: u64,
    /// The window grows fast until the first sign of congestion.
    starting: bool,
    growing: bool,
    base_rtt: Duration,
    /// Bytes acknowledged per second, smoothed.
    delivery_rate: f64,
    sample: Sample,
    /// How far round trips differ within a sample, smoothed.
    jitter: Duration,
    backed_off: Option<Instant>,
    suspicion: Option<SuspectedQueue>,
    acked_bytes: u64,
    lost_bytes: u64,
}

impl DelayControl {
    /// The present state of a connection's controller.
    pub fn of(connection: &Connection) -> Box<Self> {
        let state = connection.congestion_state().clone_box().into_any();
        state
            .downcast()
            .expect("every connection has this controller")
    }

    /// How many more bytes of bulk data may be in flight.
    pub fn bulk_room(&self) -> u64 {
        self.window.saturating_sub(self.in_flight)
    }

    /// How many more bytes of reliable messages may be in flight.
    pub fn reliable_room(&self) -> u64 {
        (self.window + self.window / 4 + RESERVE / 2).saturating_sub(self.in_flight)
    }

    /// The bytes per second at which to pace bulk data.
    pub fn pace(&self, rtt: Duration) -> f64 {
        let gain = if self.starting { 1.5 } else { 1.2 };
        gain * self.window as f64 / rtt.as_secs_f64().max(0.001)
    }

    fn delivered_in(&self, time: Duration) -> u64 {
        (self.delivery_rate * time.as_secs_f64()) as u64
    }

    fn judge(&mut self, sample: &Sample, now: Instant) {
        let rate = sample.bytes as f64 / (now - sample.start).as_secs_f64();
        self.delivery_rate = if self.starting {
            self.delivery_rate.max(rate)
        } else {
            (self.delivery_rate + rate) / 2.0
        };
        let rtt = sample.least_rtt;
        self.base_rtt = self.base_rtt.min(rtt);
        let spread = (sample.most_rtt - rtt).min(MAX_JITTER);
        self.jitter = (self.jitter * 7 + spread) / 8;
        // What was sent before the last back-off says nothing of its effect.
        if sample.first_sent <= self.backed_off {
            (self.acked_bytes, self.lost_bytes) = (0, 0);
            return;
        }
        self.suspicion
            .take_if(|suspicion| self.window > suspicion.window);
        let heavy_loss = self.take_heavy_loss();
        let queue = rtt - self.base_rtt;
        let target = self.target();
        let in_use = sample.most_in_flight >= self.window / 2;
        if in_use && heavy_loss {
            self.back_off(self.window * 2 / 3, now);
        } else if !in_use || queue <= target {
            self.growing = queue <= target * 3 / 4;
        } else if self.is_cleared(queue) {
            // The delay is not of our making: it is a new route, or another's queue.
            self.base_rtt = rtt;
            self.suspicion = None;
        } else {
            if !self.starting {
                self.suspicion.get_or_insert(SuspectedQueue {
                    window: self.window,
                    queue,
                });
            }
            let fitting = self.delivered_in(self.base_rtt + target);
            self.back_off(fitting.clamp(self.window / 2, self.window * 7 / 8), now);
        }
    }

    fn target(&self) -> Duration {
        QUEUE_TARGET + self.jitter
    }

    /// Whether halving the window has left the queue much as it was.
    fn is_cleared(&self, queue: Duration) -> bool {
        self.suspicion.is_some_and(|suspicion| {
            self.window <= (suspicion.window / 2).max(MIN_WINDOW) && queue > suspicion.queue * 2 / 3
        })
    }

    fn take_heavy_loss(&mut self) -> bool {
        let total = self.acked_bytes + self.lost_bytes;
        if total < LOSS_SAMPLE_BYTES {
            return false;
        }
        let heavy = self.lost_bytes * 100 > total * HEAVY_LOSS_PERCENT;
        (self.acked_bytes, self.lost_bytes) = (0, 0);
        heavy
    }

    fn back_off(&mut self, window: u64, now: Instant) {
        self.window = window.max(MIN_WINDOW);
        self.starting = false;
        self.growing = false;
        self.backed_off = Some(now);
    }

    /// The window may run only so far ahead of what the path has been seen to deliver.
    fn ceiling(&self, rtt: Duration) -> u64 {
        let delivered = |slack| self.delivered_in(rtt.min(self.base_rtt.saturating_add(slack)));
        if self.starting {
            (delivered(self.jitter) * 7 / 4).clamp(2 * INITIAL_WINDOW, MAX_WINDOW)
        } else {
            (delivered(self.target()) * 7 / 5).clamp(4 * MIN_WINDOW, MAX_WINDOW)
        }
    }
}

impl Controller for DelayControl {
    fn on_sent(&mut self, _now: Instant, bytes: u64, _packet: u64) {
        self.in_flight += bytes;
        self.sample.most_in_flight = self.sample.most_in_flight.max(self.in_flight);
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, _: bool, rtt: &RttEstimator) {
        let sample = &mut self.sample;
        sample.first_sent.get_or_insert(sent);
        sample.packets += 1;
        sample.bytes += bytes;
        sample.least_rtt = sample.least_rtt.min(now.saturating_duration_since(sent));
        sample.most_rtt = sample.most_rtt.max(now.saturating_duration_since(sent));
        sample.most_in_flight = sample.most_in_flight.max(self.in_flight);
        self.acked_bytes += bytes;
        let in_use = sample.most_in_flight >= self.window / 2;
        if self.growing && in_use && self.window < self.ceiling(rtt.get()) {
            self.window += if self.starting { bytes } else { bytes / 4 };
        }
    }

    fn on_end_acks(&mut self, now: Instant, in_flight: u64, _: bool, _: Option<u64>) {
        self.in_flight = in_flight;
        let length = (self.sample.least_rtt / 4).max(Duration::from_millis(4));
        if self.sample.packets >= MIN_SAMPLE_PACKETS
            && now.saturating_duration_since(self.sample.start) >= length
        {
            let sample = std::mem::replace(&mut self.sample, Sample::new(now));
            self.judge(&sample, now);
        }
    }

    fn on_congestion_event(&mut self, now: Instant, _: Instant, persistent: bool, lost: u64) {
        self.in_flight = self.in_flight.saturating_sub(lost);
        self.lost_bytes += lost;
        if persistent {
            // After an outage nothing is known of the path.
            self.window = self.window.min(INITIAL_WINDOW);
            self.delivery_rate = 0.0;
            (self.starting, self.growing, self.backed_off) = (true, true, None);
            (self.acked_bytes, self.lost_bytes) = (0, 0);
            self.sample = Sample::new(now);
        }
    }

    fn on_mtu_update(&mut self, _mtu: u16) {}

    fn window(&self) -> u64 {
        self.window + self.window / 2 + RESERVE
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn initial_window(&self) -> u64 {
        INITIAL_WINDOW + RESERVE
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
