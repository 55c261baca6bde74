//! Sweeps: an entity type's hook, run over its blocks at the CPU's width.

mod env;
mod hook;
mod hook_info;
mod run;
mod stagger;
mod tick;
mod wide_tick;
pub mod widened;

pub(crate) use env::{Mode, SweepEnv};
pub use hook::{Hook, WideHook};
pub use hook_info::HookInfo;
pub use tick::Tick;
pub use wide_tick::WideTick;
