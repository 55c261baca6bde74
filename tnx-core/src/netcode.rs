//! The interface for netcode, such as `tnx-net`. A game has no need of it.
//!
//! A tick is a function of the state before it, its input and its [`Order`]s. [`Netcode`] lets a
//! session say exactly what a tick gets, correct that later, and compare the result with a peer's.

pub use crate::base::text::is_control_or_bidi;
pub use crate::history::COMPARED_EVERY;
pub use crate::schema::{from_bytes, to_bytes};
pub use crate::sim::flow::Slot;
pub use crate::sim::input::Inputs;
pub use crate::sim::orders::{Order, Role};
pub use crate::world::recording::Run;
pub use crate::world::save::Restoring;
pub use crate::world::{Netcode, Reference};
