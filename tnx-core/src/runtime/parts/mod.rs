//! What a `Context` holds beside the simulation and its history. Nothing here names `Context`.

mod config;
mod faults;
mod local;
mod local_flow;
mod outbox;
mod physics;
mod physics_access;
mod physics_settings;
mod record;
mod sync_sweep;

pub(crate) use config::Config;
pub(crate) use local::{Ingress, Local, LocalAttachments, Orphan};
pub use local_flow::Requirements;
pub(crate) use local_flow::{
    Anchor, Anchors, LocalFlow, MAX_LEVEL_NAME, OpenOverlay, StateInfo, TravelFailed,
};
pub(crate) use outbox::{Cell, Sent, is_record};
pub(crate) use physics::PhysicsSlot;
pub use physics::{BackendInfo, PhysicsBackend, Table};
pub use physics_access::Access;
pub use physics_settings::Settings;
pub(crate) use record::{Change, ConstructName, MAX_WORDS, words_of};
pub use sync_sweep::{SweepAccess, SweepData, SyncSweep};
