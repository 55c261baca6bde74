//! The interface for a physics back end, such as `tnx-physics`. A game has no need of it.
//!
//! A back end hands a [`BackendInfo`] to [`submit!`]. Each world then owns a [`PhysicsBackend`], and
//! lends it an [`Access`] for each step.

pub use crate::base::digest::hash_words;
pub use crate::base::lanes::Lane;
pub use crate::present::Interpolation;
pub use crate::runtime::parts::{Access, BackendInfo, PhysicsBackend, Settings, Table};
pub use crate::runtime::physics::{
    backend_of, is_enabled, is_in_tick, read_component, request, runs_on_every_peer,
    update_component,
};
pub use crate::schema::builtin::compose;
pub use crate::schema::{EntityInfo, Name, Reader};
pub use crate::sim::State;
pub use crate::storage::Location;
pub use inventory::submit;
