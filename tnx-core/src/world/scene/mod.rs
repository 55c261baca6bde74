//! Scenes: TOML that people type. A scene is read into a plan, and only a plan that has passed
//! every check touches the world.

mod blend;
mod construct;
mod directory;
mod draft;
mod family;
mod files;
mod grid;
mod merge;
mod names;
mod node;
mod number;
mod placed;
mod placement;
mod plan;
mod planner;
mod prefab;
mod prepared;
mod sections;
mod sketch;
mod sources;
mod spawn;
mod spawned;
mod text;
mod value;

pub(crate) use construct::ViewField;
pub(crate) use placed::{Origin, Placed};
pub(crate) use prepared::Prepared;
pub use sketch::{Piece, Sketch};
pub use sources::StandIn;
pub use spawned::Scene;
