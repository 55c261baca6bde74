//! How long ticks took, as a histogram of fixed size: recording one never allocates.

use std::time::Duration;

/// Each doubling of time is cut into this many buckets, so a bucket's middle is within 0.8%.
const STEP_BITS: u32 = 6;
const BUCKETS: usize = ((u64::BITS - STEP_BITS + 1) as usize) << STEP_BITS;

pub(super) struct TickTimes {
    counts: Box<[u64]>,
    total: u64,
}

impl TickTimes {
    pub(super) fn new() -> Self {
        Self {
            counts: vec![0; BUCKETS].into(),
            total: 0,
        }
    }

    pub(super) fn record(&mut self, time: Duration) {
        let nanos = u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
        let shift = nanos.max(1).ilog2().saturating_sub(STEP_BITS);
        self.counts[((shift as usize) << STEP_BITS) + (nanos >> shift) as usize] += 1;
        self.total += 1;
    }

    pub(super) fn count(&self) -> u64 {
        self.total
    }

    /// The time that `percent` of ticks stayed within, or zero before the first.
    pub(super) fn percentile(&self, percent: u64) -> Duration {
        let rank = (self.total * percent).div_ceil(100);
        let mut seen = 0;
        let reaches_rank = |count: &u64| {
            seen += count;
            seen >= rank
        };
        let bucket = self.counts.iter().position(reaches_rank).unwrap_or(0);
        let shift = (bucket >> STEP_BITS).saturating_sub(1);
        let start = ((bucket - (shift << STEP_BITS)) as u64) << shift;
        Duration::from_nanos(start + (1 << shift) / 2)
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
