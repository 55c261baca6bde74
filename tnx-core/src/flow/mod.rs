//! Game flow: Souls, game modes, and the states between which a game travels.
//!
//! [`FlowData`] is simulation state, and changes only in ticks and at a travel's barrier. The
//! [`FlowManager`] is local: it watches that state between steps, and answers it with orders.

mod data;
mod manager;
mod mode;
mod orders;
mod overlay;
mod roles;
mod souls;
mod states;
mod untrusted;

pub(crate) use data::Anchors;
pub(crate) use data::{FlowData, LocalFlow};
pub(crate) use manager::FlowManager;
pub use mode::{GameMode, WithLobby, WithRespawn, WithSpawnManagement, WithTeamAssignment};
pub use overlay::Overlay;
pub use roles::{NoRoles, RoleProbe, Roles};
pub use souls::{Request, Slot, Soul};
pub(crate) use states::Loads;
pub use states::{Flow, FlowState, Persistent, Progress, Requirements, Travel};
