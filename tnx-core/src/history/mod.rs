//! The sixth layer: a keyframe at each physics boundary, and a record of each tick between.
//!
//! The invariant that makes a replay cheap: between two keyframes, an entity that no record lists as
//! touched follows from its row, the shared values, what it sees and what it receives. While those
//! are as in the old timeline it need not run, and its state is its keyframe's, caught up.

mod barrier;
mod calls;
mod catch_up;
mod checkpoints;
mod delivery;
mod journal;
mod keyframe;
mod local_data;
mod membership;
mod pages;
mod poses;
mod record;
mod renames;
mod replay;
mod replay_set;
mod stages;
mod table_snapshot;
mod unread_input;
mod waking;
mod window;

pub(crate) use barrier::Elsewhere;
pub(crate) use checkpoints::Checkpoint;
pub(crate) use journal::Call;
pub use keyframe::COMPARED_EVERY;
pub(crate) use renames::Renames;
pub(crate) use replay::{Purpose, RunningReplay};
pub use unread_input::InputReads;
pub(crate) use window::{History, MAX_WINDOW};
