//! Sweeps: an entity type's hook, run over its blocks at the CPU's width.

mod component_hook;
mod effects;
mod env;
mod hook;
mod hook_info;
mod navigating;
mod neighbours;
mod receiving;
mod run;
mod searcher;
mod searching;
mod seen;
mod stagger;
mod tick;
mod totals;
mod wide_tick;
pub mod widened;

pub use component_hook::{ComponentHook, WideComponentHook};
pub use effects::{Receives, Recipient};
pub(crate) use env::{Mode, SweepEnv};
pub use hook::{Hook, WideHook};
pub use hook_info::HookDeclaration;
pub(crate) use hook_info::HookInfo;
pub use neighbours::Neighbours;
pub(crate) use receiving::{Effects, Sent};
pub use receiving::{EntityReceiver, Receiver};
pub use seen::Seen;
pub(crate) use stagger::has_turn_in;
pub use tick::Tick;
pub use totals::{TotalHook, TotalInfo, WideTotalHook};
pub use wide_tick::WideTick;
