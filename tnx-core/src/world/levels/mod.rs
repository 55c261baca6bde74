//! A game's states and levels as it declares them, and the threads that load them.

mod declared;
mod loading;
mod manager;
mod state;

pub use declared::{Flow, Progress};
pub(crate) use loading::{Loads, check_hash, like};
pub(crate) use manager::FlowManager;
pub use state::FlowState;
