//! A game's states and levels as it declares them, and the threads that load them.

mod declared;
mod loading;
mod state;

pub use declared::Flow;
pub(crate) use declared::StateInfo;
pub use loading::Progress;
pub(crate) use loading::{Level, Loads, check_hash, like};
pub use state::{FlowState, Persistent, Requirements};
