//! How long ticks took, as a histogram of fixed size: recording one never allocates.

use std::time::Duration;

use hdrhistogram::Histogram;

/// In nanoseconds.
pub(super) struct TickTimes(Histogram<u64>);

impl TickTimes {
    pub(super) fn new() -> Self {
        Self(Histogram::new_with_max(u64::MAX, 2).expect("two digits fit any range"))
    }

    pub(super) fn record(&mut self, time: Duration) {
        (self.0).saturating_record(time.as_nanos().try_into().unwrap_or(u64::MAX));
    }

    pub(super) fn count(&self) -> u64 {
        self.0.len()
    }

    /// The time that `percent` of ticks stayed within, to 1%, or zero before the first.
    pub(super) fn percentile(&self, percent: u64) -> Duration {
        // A hair less, so that rounding never lifts a whole rank to the next.
        Duration::from_nanos(self.0.value_at_percentile(percent as f64 - 1e-9))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn percentiles_are_within_one_percent_of_a_sorted_list(
            times in prop::collection::vec((any::<u64>(), 0..64), 1..200),
            percent in 1..=100u64,
        ) {
            let mut nanos: Vec<u64> = times.iter().map(|(time, shift)| time >> shift).collect();
            let mut histogram = TickTimes::new();
            for &time in &nanos {
                histogram.record(Duration::from_nanos(time));
            }
            nanos.sort_unstable();
            let exact = nanos[(nanos.len() * percent as usize).div_ceil(100) - 1];
            let estimate = histogram.percentile(percent).as_nanos() as u64;
            prop_assert!(estimate.abs_diff(exact) <= exact / 100);
        }
    }
}
