//! Sweeps: an entity type's hook, run over its blocks at the CPU's width.

mod hook;
mod run;
mod stagger;
mod tick;
mod wide_tick;
pub mod widened;

pub use hook::{Hook, HookInfo, Phase, WideHook};
pub(crate) use hook::{Mode, SweepEnv};
pub use tick::Tick;
pub use wide_tick::WideTick;
