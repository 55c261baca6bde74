//! A rate, of which some may be saved up and spent at once.

use std::time::Duration;

/// How much of their rate a client's orders may use at once.
pub(super) const ORDER_BURST: Duration = Duration::from_secs(4);

/// The time that an order uses up: there may be 16 a second, and 64 KiB.
pub(super) fn order_cost(bytes: usize) -> Duration {
    Duration::from_secs(bytes.clamp(4 << 10, 256 << 10) as u64) / (64 << 10)
}

/// When it will be whole again.
#[derive(Default)]
pub(super) struct Allowance(Duration);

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
