//! The flow's share of simulation state: Souls, the stack of states and a pending travel.

mod data;
mod request;
mod roster;
mod soul;
mod transition;
mod untrusted;

pub(crate) use data::{FlowData, Level, Lobby};
pub use request::Request;
pub use roster::Slot;
pub use soul::Soul;
pub(crate) use soul::{Life, Presence};
pub(crate) use transition::{Step, Transition, TravelOrder};
pub(crate) use untrusted::{from_bytes, plain_cause, to_bytes};
