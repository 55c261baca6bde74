//! Hands each order of a tick to the part of the engine that it is for.

use crate::sim::orders::{Order, Role};
use crate::{Context, Error, Result};

/// The most orders that can wait.
const MAX_WAITING: usize = 4096;

impl Context {
    /// Runs in every run of a tick, once its input is fixed.
    pub(super) fn apply_orders(&mut self) {
        if let Some(history) = &mut self.history {
            history.record_orders(self.clock.tick, &mut self.ingress.orders.now);
        }
        let orders = std::mem::take(&mut self.ingress.orders.now);
        for order in &orders {
            match order {
                Order::Join { .. }
                | Order::Disconnect { .. }
                | Order::Leave { .. }
                | Order::Request { .. }
                | Order::Flow(_) => self.apply_flow_order(order),

                // It has been applied before the tick.
                Order::Travel(_) => {}

                Order::Record(bytes) => self.commit_record(bytes),
                Order::Player { player, bytes } => self.obey_order(*player, bytes),
            }
        }
        self.ingress.orders.now = orders;
    }

    /// Queues an order for a later tick.
    pub(crate) fn send_order(&mut self, order: Order) -> Result<()> {
        let bytes = order.payload().len();
        if bytes > order.max_bytes() {
            let what = format!("{bytes} bytes in an order");
            return Err(Error::overflow(what, order.max_bytes(), "send less"));
        }
        if self.ingress.orders.waiting.len() == MAX_WAITING {
            let advice = "step the world before sending more";
            return Err(Error::overflow(
                "another waiting order",
                MAX_WAITING,
                advice,
            ));
        }
        self.ingress.orders.waiting.push_back(order);
        Ok(())
    }

    /// Whether this run of the tick may decide things: it is not a client's, a replay's or a
    /// recording's. Between steps, it answers for the last tick.
    pub(super) fn is_deciding(&self) -> bool {
        self.ingress.role != Role::Client && !self.ingress.orders.were_given && !self.is_replaying()
    }
}
