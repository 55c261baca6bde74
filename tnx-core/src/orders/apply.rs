//! Hands each order of a tick to the part of the engine that it is for.

use super::Order;
use crate::{Context, World};

impl Context {
    /// Runs in every run of a tick, once its input is fixed.
    pub(crate) fn apply_orders(&mut self) {
        self.record_orders();
        let orders = std::mem::take(&mut self.orders.now);
        for order in &orders {
            match order {
                Order::Join { .. }
                | Order::Disconnect { .. }
                | Order::Leave { .. }
                | Order::Request { .. }
                | Order::Flow(_) => {}

                // It has been applied before the tick.
                Order::Travel(_) => {}

                Order::Record(bytes) => self.commit_record(bytes),
            }
        }
        self.orders.now = orders;
    }
}

impl World {
    /// Fixes the coming tick's orders, and travels if they say so. History has nothing of that tick
    /// yet.
    pub(crate) fn begin_travel_if_ordered(&mut self) {
        let context = &mut self.context;
        context.orders.begin_tick(context.role);
        if context.orders.now.iter().any(Order::is_barrier) {
            context.forget_history();
        }
    }
}
