//! A rate, of which some may be saved up and spent at once.

use std::time::Duration;

/// When it will be whole again.
#[derive(Default)]
pub(crate) struct Allowance(Duration);

impl Allowance {
    /// Spends `cost`, unless that would take more than `burst` in all.
    pub fn spend(&mut self, now: Duration, cost: Duration, burst: Duration) -> bool {
        let whole = self.0.max(now) + cost;
        let is_allowed = whole <= now + burst;
        if is_allowed {
            self.0 = whole;
        }
        is_allowed
    }
}
