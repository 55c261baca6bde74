//! The last layer: `World`, and all that happens between steps, such as loading, saving and travel.

mod authority;
mod builder;
pub(crate) mod file;
mod input;
pub(crate) mod levels;
mod online;
pub(crate) mod recording;
pub mod reflect;
mod reload;
mod rollback;
pub(crate) mod save;
pub(crate) mod scene;
mod scenes;
mod scrub;
mod state_dump;
mod step;
mod sync_test;
pub(crate) mod travel;

pub use builder::WorldBuilder;
pub use online::{Netcode, Reference};
pub use reload::Reload;
pub use scrub::Scrub;
pub use step::{Host, World};
pub use sync_test::SyncTest;
