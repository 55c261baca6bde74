//! The share of packets that a path loses.

use std::time::Duration;

/// A sample has at least this many packets, and is longer than it takes to learn of a loss.
const MIN_PACKETS: u64 = 32;
const MIN_TIME: Duration = Duration::from_millis(450);
/// About how many samples the estimate follows.
const SAMPLES: u8 = 8;

#[derive(Default)]
pub(super) struct LossMeter {
    share: f32,
    samples: u8,
    /// The totals when the last sample ended, and the packets in it.
    since: Duration,
    sent: u64,
    lost: u64,
    last_packets: u64,
}

impl LossMeter {
    /// Takes a connection's totals, and gives the estimate.
    pub fn update(&mut self, now: Duration, sent: u64, lost: u64) -> f32 {
        let packets = sent.saturating_sub(self.sent);
        if packets >= MIN_PACKETS && now >= self.since + MIN_TIME {
            // Losses are learned late. Those of a transfer's end must not count against the few
            // packets that follow it.
            let among = packets.max(std::mem::replace(&mut self.last_packets, packets));
            let share = lost.saturating_sub(self.lost) as f32 / among as f32;
            self.samples = (self.samples + 1).min(SAMPLES);
            self.share += (share.min(1.0) - self.share) / f32::from(self.samples);
            (self.since, self.sent, self.lost) = (now, sent, lost);
        }
        self.share
    }
}
