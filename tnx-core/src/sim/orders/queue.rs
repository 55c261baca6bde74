//! The orders that wait for a tick, and who decides which tick gets them.

use std::collections::VecDeque;

use super::Order;

/// A tick takes no more orders once it has this many bytes, and the rest wait for the next.
const TICK_BYTES: usize = 32 << 10;
/// What an order counts for besides its payload.
const ORDER_BYTES: usize = 16;

/// Who decides what happens in a world.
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

/// One of a game's orders that this machine has issued.
pub(crate) struct Issued {
    pub tick: u64,
    pub player: u32,
    pub bytes: Vec<u8>,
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
    /// Those that no tick has had yet.
    pub issued: Vec<Issued>,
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
