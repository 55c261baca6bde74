//! The orders that wait for a tick, and who decides which tick gets them.

use std::collections::VecDeque;

use super::Order;
use crate::{Context, Error, Result, World};

/// The most orders that can wait.
const MAX_WAITING: usize = 4096;
/// A tick takes no more orders once it has this many bytes, and the rest wait for the next.
const TICK_BYTES: usize = 32 << 10;
/// What an order counts for besides its payload.
const ORDER_BYTES: usize = 16;

/// Who decides what happens in a world.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// This world, which has no peers.
    #[default]
    Standalone,
    /// This world, for its clients too. It never rolls back.
    Authority,
    /// Another machine's world.
    Client,
}

/// None of this is simulation state.
#[derive(Default)]
pub(crate) struct Orders {
    /// Sent, and not yet given a tick.
    pub waiting: VecDeque<Order>,
    /// The next tick's orders, from a recording or the authority.
    pub given: Option<Vec<Order>>,
    /// The running tick's, or between steps the last one's.
    pub now: Vec<Order>,
    /// Whether those were given.
    pub were_given: bool,
}

impl Orders {
    /// Fixes the orders of the tick that is about to run for the first time.
    pub fn begin_tick(&mut self, role: Role) {
        self.now.clear();
        self.were_given = self.given.is_some();
        if role == Role::Client || self.were_given {
            self.now.extend(self.given.take().into_iter().flatten());
            if role != Role::Client {
                // A recording holds these already.
                self.waiting.clear();
            }
            return;
        }
        let mut bytes = 0;
        // A travel comes before its tick's other orders, and must not overtake a record.
        let overtakes = |order: &Order, now: &[Order]| {
            order.is_barrier() && now.iter().any(|it| matches!(it, Order::Record(_)))
        };
        while bytes < TICK_BYTES
            && let Some(order) = self
                .waiting
                .pop_front_if(|next| !overtakes(next, &self.now))
        {
            bytes += order.payload().len() + ORDER_BYTES;
            let is_last = order.is_barrier();
            self.now.push(order);
            if is_last {
                break;
            }
        }
    }
}

impl Context {
    /// Queues an order. Without peers it takes effect on the next tick.
    ///
    /// # Errors
    /// If it is over 64 KiB, or 4,096 are waiting.
    #[doc(hidden)]
    pub fn send_order(&mut self, order: Order) -> Result<()> {
        let bytes = order.payload().len();
        if bytes > Order::MAX_BYTES {
            return Err(Error::Invalid(format!(
                "an order has {bytes} bytes, but the limit is {}",
                Order::MAX_BYTES
            )));
        }
        if self.orders.waiting.len() == MAX_WAITING {
            return Err(Error::Invalid(format!(
                "{MAX_WAITING} orders are already waiting: step the world before sending more"
            )));
        }
        self.orders.waiting.push_back(order);
        Ok(())
    }

    /// Who decides what happens in this world. It is not simulation state.
    #[doc(hidden)]
    pub fn role(&self) -> Role {
        self.role
    }

    /// Whether this run of the tick may decide things: it is not a client's, a replay's or a
    /// recording's. Between steps, it answers for the last tick.
    #[doc(hidden)]
    pub fn is_deciding(&self) -> bool {
        self.role != Role::Client && !self.orders.were_given && !self.is_replaying()
    }
}

impl World {
    /// The orders of the last tick.
    #[doc(hidden)]
    pub fn last_orders(&self) -> &[Order] {
        &self.orders.now
    }

    /// The orders that have yet to get a tick.
    #[doc(hidden)]
    pub fn waiting_orders(&mut self) -> &mut VecDeque<Order> {
        &mut self.context.orders.waiting
    }
}
