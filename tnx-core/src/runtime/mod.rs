//! The seventh layer: `Context`, the order of a tick, and every call that a hook can make.

mod attachments;
pub(crate) mod authority;
mod backlog;
mod commands;
pub(crate) mod construct;
mod context;
mod entities;
pub(crate) mod flow;
mod grids;
mod local_entities;
mod orders;
pub(crate) mod parts;
pub(crate) mod physics;
mod plan;
mod queries;
mod spatial_queries;
mod spawning;
mod ticking;

pub(crate) use attachments::Attachments;
pub(crate) use backlog::{Backlog, Period};
pub use context::Context;
pub use entities::AsHandle;
pub(crate) use grids::GridSchedule;
pub use plan::{PHYSICS_DIVISOR, Stage};
pub use spatial_queries::{Hit, Indexed, MAX_OVERLAPS, is_indexed};
