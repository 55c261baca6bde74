//! Errors that happen inside a step, where there is no caller to return them to.

use crate::Error;

/// How many faults wait to be taken. Later ones are only counted.
pub(crate) const MAX_FAULTS: usize = 64;

#[derive(Default)]
pub(crate) struct Faults {
    kept: Vec<Error>,
    total: u64,
    /// How many the running tick has had, and how many an earlier run of it has reported.
    in_tick: u64,
    reported: u64,
}

impl Faults {
    #[cold]
    pub fn report(&mut self, tick: u64, error: Error) {
        self.in_tick += 1;
        if self.in_tick <= self.reported {
            return;
        }
        self.total += 1;
        // A fault tends to repeat on every tick, so the log thins out.
        if self.total.is_power_of_two() {
            tracing::warn!("tick {tick}: {error} (fault {} of this world)", self.total);
        }
        if self.kept.len() < MAX_FAULTS {
            self.kept.push(error);
        }
    }

    pub fn begin_tick(&mut self, reported: u64) {
        (self.in_tick, self.reported) = (0, reported);
    }

    /// How many faults the tick had.
    pub fn end_tick(&mut self) -> u64 {
        self.reported = 0;
        std::mem::take(&mut self.in_tick)
    }

    pub fn take(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.kept)
    }
}
