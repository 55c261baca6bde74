//! The seventh layer: `Context`, the order of a tick, and every call that a hook can make.

mod attachments;
pub(crate) mod authority;
mod backlog;
mod barrier;
mod boundary;
mod commands;
pub(crate) mod construct;
mod context;
mod effects;
mod entities;
mod events;
pub(crate) mod flow;
mod grids;
mod input;
mod local_entities;
mod navigation;
mod orders;
pub(crate) mod parts;
pub(crate) mod physics;
mod plan;
mod player_orders;
mod presenting;
mod queries;
mod replay;
mod shared;
mod spatial_queries;
mod spawning;
mod ticking;

pub use context::Context;
pub use effects::{ConstructReceiver, ReceivingConstruct};
pub use entities::AsHandle;
pub use plan::Stage;
pub use player_orders::{Order, OrderRunner};
pub use presenting::{each_drawn, each_placed};
pub use replay::Replayed;
pub use spatial_queries::Hit;
