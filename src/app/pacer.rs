//! Decides when each tick runs. It reads no clock: the time goes in and a decision comes out.
//!
//! Invariant: ticks are due on a fixed grid, so lateness never adds up to drift.

use std::time::Duration;

use tnx_core::TICK_PERIOD;

/// The most overdue ticks that are run back to back: a quarter of a second.
pub(super) const MAX_CATCH_UP: u64 = 128;

/// A loss this long is always reported. Shorter ones come in streams, from overload.
const STALL_TICKS: u64 = 512;

/// The least time between two reports of overload.
const REPORT_INTERVAL: Duration = Duration::from_secs(10);

/// Times are measured from the start of the run.
#[derive(Debug, Default)]
pub(super) struct Pacer {
    due: Duration,
    dropped: u64,
    reported: u64,
    next_report: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pace {
    /// The next tick is due after this long.
    Wait(Duration),
    /// Run a tick, whose stretch of time ended at this moment.
    Tick(Duration),
    /// Say that this many ticks' worth of time was given up, then ask again.
    Report(u64),
}

impl Pacer {
    pub(super) fn new() -> Self {
        Self::starting_at(TICK_PERIOD)
    }

    /// Its first tick is `due` then, as in a run that has gone unpaced so far.
    pub(super) fn starting_at(due: Duration) -> Self {
        Self {
            due,
            ..Self::default()
        }
    }

    pub(super) fn poll(&mut self, now: Duration) -> Pace {
        let Some(late) = now.checked_sub(self.due) else {
            return Pace::Wait(self.due - now);
        };
        let overdue = (late.as_nanos() / TICK_PERIOD.as_nanos()) as u64 + 1;
        let excess = overdue.saturating_sub(MAX_CATCH_UP);
        self.due += Duration::from_nanos(excess * TICK_PERIOD.as_nanos() as u64);
        self.dropped += excess;
        if excess >= STALL_TICKS || (excess > 0 && now >= self.next_report) {
            self.next_report = now + REPORT_INTERVAL;
            return Pace::Report(self.take_unreported());
        }
        let ended = self.due;
        self.due += TICK_PERIOD;
        Pace::Tick(ended)
    }

    /// How many ticks' worth of time has been given up since the last report.
    pub(super) fn take_unreported(&mut self) -> u64 {
        self.dropped - std::mem::replace(&mut self.reported, self.dropped)
    }

    /// How many ticks' worth of time has been given up in all.
    pub(super) fn dropped(&self) -> u64 {
        self.dropped
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// A Brain on a virtual clock.
    struct Rig {
        pacer: Pacer,
        now: Duration,
        ticks: u64,
        reports: Vec<u64>,
    }

    impl Rig {
        fn new() -> Self {
            Self {
                pacer: Pacer::new(),
                now: Duration::ZERO,
                ticks: 0,
                reports: Vec::new(),
            }
        }

        fn poll(&mut self, tick_cost: Duration, oversleep: Duration) -> Pace {
            let pace = self.pacer.poll(self.now);
            match pace {
                Pace::Wait(left) => self.now += left + oversleep,
                Pace::Report(dropped) => self.reports.push(dropped),
                Pace::Tick(due) => {
                    assert!(due <= self.now, "a tick ran early");
                    self.ticks += 1;
                    self.now += tick_cost;
                }
            }
            pace
        }

        /// Runs free ticks until none is due, and counts them.
        fn catch_up(&mut self) -> u64 {
            let now = self.now;
            let before = self.ticks;
            while !matches!(self.poll(Duration::ZERO, Duration::ZERO), Pace::Wait(_)) {}
            self.now = now;
            self.ticks - before
        }
    }

    #[test]
    fn an_hour_of_late_wake_ups_is_exactly_512_ticks_a_second() {
        let mut rig = Rig::new();
        while rig.now < 3599 * SECOND {
            rig.poll(Duration::from_micros(700), Duration::from_micros(900));
        }
        rig.catch_up();
        while rig.now < 3600 * SECOND {
            rig.poll(Duration::ZERO, Duration::ZERO);
        }
        rig.catch_up();
        assert_eq!((rig.ticks, rig.pacer.dropped()), (3600 * 512, 0));
    }

    #[test]
    fn a_hiccup_is_caught_up_in_full_and_in_silence() {
        let mut rig = Rig::new();
        rig.now += SECOND / 4;
        assert_eq!(rig.catch_up(), 128);
        assert!(rig.reports.is_empty());
    }

    #[test]
    fn each_five_second_stall_is_caught_up_in_part_and_reported() {
        let mut rig = Rig::new();
        for _ in 0..2 {
            rig.now += 5 * SECOND;
            assert_eq!(rig.catch_up(), MAX_CATCH_UP);
        }
        assert_eq!(rig.reports, [5 * 512 - MAX_CATCH_UP; 2]);
    }

    #[test]
    fn overload_slows_the_game_and_is_reported_every_ten_seconds() {
        let mut rig = Rig::new();
        while rig.now < 60 * SECOND {
            rig.poll(2 * TICK_PERIOD, Duration::ZERO);
        }
        assert_eq!((rig.ticks, rig.reports.len()), (60 * 256, 6));
        let told = rig.reports.iter().sum::<u64>() + rig.pacer.take_unreported();
        assert_eq!(told, rig.pacer.dropped());
    }

    proptest! {
        #[test]
        fn all_time_is_either_simulated_or_counted_as_dropped(
            gaps in prop::collection::vec(prop_oneof![0..5_000u64, 0..9_000_000u64], 1..50),
        ) {
            let mut rig = Rig::new();
            for gap in gaps {
                rig.now += Duration::from_micros(gap);
                prop_assert!(rig.catch_up() <= MAX_CATCH_UP);
                let elapsed = (rig.now.as_nanos() / TICK_PERIOD.as_nanos()) as u64;
                prop_assert_eq!(rig.ticks + rig.pacer.dropped(), elapsed);
            }
        }
    }
}
