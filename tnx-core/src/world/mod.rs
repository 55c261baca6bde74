//! The world: its contents, the order of a tick, and the calls that reach entities from outside.

mod attachments;
mod backlog;
mod builder;
mod commands;
mod context;
mod entities;
mod events;
mod faults;
mod input;
mod links;
mod local_entities;
mod notices;
mod online;
mod plan;
mod queries;
mod serials;
mod shared;
mod spawning;
mod step;
mod ticking;

pub(crate) use attachments::Attachments;
pub(crate) use backlog::Backlog;
pub use builder::WorldBuilder;
pub use context::Context;
pub use entities::AsHandle;
pub use events::Event;
pub(crate) use events::{EventList, Events};
pub(crate) use links::Links;
pub use notices::{Notice, Status};
pub(crate) use notices::{NoticeList, Notices};
pub use online::Reference;
pub use plan::{PHYSICS_DIVISOR, Stage};
pub(crate) use serials::Serials;
pub(crate) use shared::SharedValues;
pub use shared::{MAX_DELAY, Shared};
pub use step::World;
