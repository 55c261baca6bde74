//! The sixth layer: a keyframe at each physics boundary, and a record of each tick between.
//!
//! The invariant that makes a replay cheap: an entity that no record lists as touched has followed
//! only its own pure hooks. Its present state is then right in any timeline with the same shared
//! values, and its state at any past tick is its keyframe's, caught up.

mod barrier;
mod calls;
mod catch_up;
mod checkpoints;
mod journal;
mod keyframe;
mod local_data;
mod pages;
mod poses;
mod record;
mod renames;
mod replay;
mod replay_set;
mod stages;
mod table_snapshot;
mod window;

pub(crate) use barrier::Elsewhere;
pub(crate) use checkpoints::Checkpoint;
pub(crate) use journal::Call;
pub use keyframe::COMPARED_EVERY;
pub(crate) use renames::Renames;
pub(crate) use replay::{Purpose, RunningReplay};
pub(crate) use window::{History, MAX_WINDOW};
