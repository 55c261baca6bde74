//! States, what they require, and travel between them.

mod barrier;
mod declared;
mod loading;
mod restoring;
mod state;
mod status;
mod travel;

pub use declared::Flow;
pub(crate) use loading::Loads;
pub use loading::Progress;
pub(super) use loading::{Level, check_hash};
pub use state::{FlowState, Persistent, Requirements};
pub use travel::Travel;
pub(super) use travel::{Passage, Ticket};
