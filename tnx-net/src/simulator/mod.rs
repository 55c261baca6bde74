//! Whole matches in one thread, over seeded links on a virtual clock. They run the real protocol,
//! encryption included, so only the sockets and the passing of time are made up.

mod internet;
mod star;

pub use internet::{Home, Internet, Nat};
pub use star::{Machine, Simulator};
