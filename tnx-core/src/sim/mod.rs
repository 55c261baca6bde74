//! The fourth layer: simulation state, and the sweeps and queries that run on it. It never names
//! `Context`.

mod backlog;
mod clock;
pub(crate) mod construct;
mod entities;
mod events;
pub(crate) mod flow;
pub(crate) mod grid;
pub(crate) mod input;
mod item;
mod links;
mod local_entities;
pub(crate) mod navigation;
pub(crate) mod orders;
mod selection;
mod serials;
mod shared;
pub(crate) mod spatial;
mod state;
pub(crate) mod sweep;
pub(crate) mod synced;
pub(crate) mod terrain;
pub(crate) mod views;

pub(crate) use backlog::Backlog;
pub use clock::PHYSICS_DIVISOR;
pub(crate) use clock::{Clock, Env, Period};
pub(crate) use entities::Entities;
pub(crate) use events::EventList;
pub(crate) use item::Item;
pub(crate) use links::{Link, Links};
pub(crate) use local_entities::{
    IN_TICK, IN_TRAVEL, LocalEntities, LocalSpawn, ORIGIN_SHIFT, Visible,
};
pub use selection::Selection;
pub(crate) use serials::Serials;
pub use shared::MAX_DELAY;
pub(crate) use shared::SharedValues;
pub use state::State;
pub(crate) use state::{Sim, SimCopy, SimView};
