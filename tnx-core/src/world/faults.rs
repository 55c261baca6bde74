//! Errors that happen inside a step, where there is no caller to return them to.

use crate::Error;

/// How many faults wait to be taken. Later ones are only counted.
pub(super) const MAX_FAULTS: usize = 64;

#[derive(Default)]
pub(crate) struct Faults {
    kept: Vec<Error>,
    total: u64,
}

impl Faults {
    #[cold]
    pub fn report(&mut self, tick: u64, error: Error) {
        self.total += 1;
        // A fault tends to repeat on every tick, so the log thins out.
        if self.total.is_power_of_two() {
            tracing::warn!("tick {tick}: {error} (fault {} of this world)", self.total);
        }
        if self.kept.len() < MAX_FAULTS {
            self.kept.push(error);
        }
    }

    pub fn take(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.kept)
    }
}
