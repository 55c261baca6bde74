//! Souls, game modes, overlays and requests for travel, as a tick sees them.

mod game_mode;
mod lobby;
mod orders;
mod overlay;
mod respawn;
mod roles;
mod souls;
mod spawning;
mod stage;
mod status;
mod teams;
mod travel;

pub use game_mode::{GameMode, Persistent};
pub use lobby::WithLobby;
pub(crate) use orders::Decision;
pub use overlay::Overlay;
pub(crate) use overlay::offer_overlay;
pub use respawn::WithRespawn;
pub use roles::{NoRoles, RoleProbe, Roles};
pub use spawning::WithSpawnManagement;
pub use teams::WithTeamAssignment;
pub(crate) use travel::Route;
pub use travel::Travel;
