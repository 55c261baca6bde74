//! Hands each order of a tick to the part of the engine that it is for.

use crate::sim::orders::Order;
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
                | Order::Flow(_) => self.apply_flow_order(order),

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
        let travel = context.orders.now.iter().find(|order| order.is_barrier());
        if let Some(ticket) = travel.map(|travel| travel.payload().to_vec()) {
            context.retract_discarded();
            context.forget_history();
            self.apply_travel(&ticket);
        }
    }
}
