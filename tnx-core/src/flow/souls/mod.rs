//! Souls: the players, who outlast every world.

mod calls;
mod request;
mod roster;
mod seating;
mod soul;

pub use request::Request;
pub(super) use roster::Roster;
pub use roster::Slot;
pub use soul::Soul;
pub(super) use soul::{Life, Presence};
