//! The fourth layer: simulation state, and the sweeps and queries that run on it. It never names
//! `Context`.

pub(crate) mod construct;
mod events;
pub(crate) mod flow;
pub(crate) mod grid;
pub(crate) mod input;
mod links;
pub(crate) mod orders;
mod serials;
mod shared;
pub(crate) mod spatial;
pub(crate) mod sweep;
pub(crate) mod synced;

pub use events::Event;
pub(crate) use events::{EventList, Events};
pub(crate) use links::{Link, Links};
pub(crate) use serials::Serials;
pub(crate) use shared::SharedValues;
pub use shared::{MAX_DELAY, Shared};
