//! Sweeps: an entity type's hook, run over its blocks at the CPU's width.

mod commands;
mod equality;
mod hook;
mod run;
mod tick;
mod turns;
mod wide_tick;
pub mod widened;

pub(crate) use commands::{Command, CommandBuffer, Op};
pub(crate) use equality::Equality;
pub use hook::{Hook, HookInfo, Phase, WideHook};
pub(crate) use hook::{Mode, SweepEnv};
pub use tick::Tick;
pub use wide_tick::WideTick;
