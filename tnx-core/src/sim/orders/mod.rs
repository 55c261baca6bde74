//! Orders: all that enters the simulation on a tick and is not a device's input.
//!
//! Invariant: a tick is a function of the state before it, its input and its orders. Only the
//! authority chooses an order's tick; history, recordings and clients repeat that choice.

mod order;
mod queue;

pub use order::Order;
pub use queue::Role;
pub(crate) use queue::{Issued, Orders};
