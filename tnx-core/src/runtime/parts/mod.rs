//! What a `Context` holds beside the simulation and its history. Nothing here names `Context`.

mod faults;
mod outbox;
mod physics;
mod physics_access;
mod physics_settings;
mod record;

pub(crate) use faults::Faults;
pub(crate) use outbox::{Cell, Outbox, is_record};
pub use physics::{BackendInfo, PhysicsBackend, State, Table, hash_words};
pub use physics_access::{
    Access, Place, is_in_tick, read_component, request, runs_on_every_peer, update_component,
};
pub use physics_settings::Settings;
pub(crate) use record::{Change, ConstructName, words_of};
