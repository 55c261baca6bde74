//! How a physics back end takes part in a world, without this crate knowing it.

pub use crate::runtime::parts::{
    Access, BackendInfo, PhysicsBackend, Place, Settings, State, Table, hash_words, is_in_tick,
    read_component, request, runs_on_every_peer, update_component,
};
pub use crate::runtime::physics::{Interpolation, compose};
pub use crate::schema::{EntityInfo, Name};
