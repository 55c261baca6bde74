//! The tick that a client should be at. It follows the server by running a little fast or slow, and
//! never jumps. Its floats decide only when a tick runs, never what it gives.

use std::time::Duration;

use tnx_core::TICK_RATE;

/// An error shrinks by a factor of e in this many ticks: an error of 5 changes the speed by 1%.
const SETTLING_TICKS: f64 = 512.0;
/// The most that the speed differs from real time, as after a stall of the server.
const MAX_SLEW: f64 = 0.25;
/// How much each new measurement counts.
const WEIGHT: f64 = 0.1;

pub(super) fn ticks_in(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICK_RATE)
}

#[derive(Default)]
pub(super) struct Clock {
    /// The mean, and the mean deviation, of the server's tick when a packet arrives there, less the
    /// local time at which it left.
    offset: Option<(f64, f64)>,
    /// The local time at the last reading, and the reading.
    last: Option<(f64, f64)>,
}

impl Clock {
    pub fn measure(&mut self, sent: u64, arrived: u64) {
        let sample = arrived as f64 - sent as f64;
        let (mean, deviation) = self.offset.get_or_insert((sample, 1.0));
        *deviation += WEIGHT * ((sample - *mean).abs() - *deviation);
        *mean += WEIGHT * (sample - *mean);
    }

    /// The ticks by which a packet may well be late.
    pub fn jitter(&self) -> f64 {
        self.offset
            .map_or(0.0, |(_, deviation)| (2.0 * deviation).min(32.0))
    }

    /// Lets the next reading start anywhere. Only for a client that is showing nothing.
    pub fn stop(&mut self) {
        self.last = None;
    }

    /// The tick that the server will be at when a packet sent now arrives, plus `lead`, and plus the
    /// jitter in that direction. The client stands still at `limit`, so any error past that is
    /// dropped at once, unseen.
    pub fn read(&mut self, now: Duration, lead: f64, limit: u64) -> Option<u64> {
        let local = ticks_in(now);
        let (mean, _) = self.offset?;
        let wanted = local + mean + lead + self.jitter().copysign(lead);
        let position = self.last.map_or(wanted, |(then, position)| {
            let passed = (local - then).max(0.0);
            let error = wanted - (position + passed);
            let slew = (error / SETTLING_TICKS.max(passed)).clamp(-MAX_SLEW, MAX_SLEW);
            (position + passed * (1.0 + slew)).min(wanted.max(limit as f64))
        });
        self.last = Some((local, position));
        Some(position as u64)
    }
}

#[cfg(test)]
mod tests {
    use tnx_core::TICK_PERIOD;

    use super::*;

    #[test]
    fn it_follows_drift_and_a_stalled_server_without_a_jump() {
        let mut clock = Clock::default();
        let mut last = None;
        for local in 0..30 * 512_u64 {
            // The server runs 0.2% fast, and loses half a second on the way.
            let server = 1000 + local + local / 500 - if local > 5 * 512 { 256 } else { 0 };
            if local.is_multiple_of(32) {
                clock.measure(local, server);
            }
            let read = clock
                .read(TICK_PERIOD * local as u32, 10.0, u64::MAX)
                .unwrap();
            let step = read - last.replace(read).unwrap_or(read);
            assert!(step <= 2, "a jump of {step} at {local}");
            if local > 15 * 512 {
                assert!(read.abs_diff(server + 10) <= 3, "{read} for {server}");
            }
        }
    }
}
