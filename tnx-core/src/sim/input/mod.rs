//! Input, from timestamped device events to one struct of actions per player and tick.
//!
//! [`Feed`] is local: it turns events into words. [`Inputs`] is simulation state: it holds those
//! words, and is all that a tick can see.

mod action;
mod bindings;
mod bindings_file;
mod control;
mod event;
mod feed;
mod inputs;
mod layout;

pub use action::{Axis, Button};
pub(crate) use bindings::Bindings;
pub use control::{Binding, Control};
pub use event::InputEvent;
pub(crate) use feed::{Feed, SeatNews};
pub use inputs::Inputs;
pub use layout::{ActionInfo, Codec, Input, Kind, WordReader, WordWriter, codec};

use crate::TICK_RATE;

use std::time::Duration;

/// The length of one tick: exactly 1/512 of a second.
pub const TICK_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);

/// Axes are sampled on the ticks that this divides: the physics rate.
const SAMPLE_TICKS: u64 = 8;

/// The simulated time at which `tick` begins.
pub(crate) fn start_of(tick: u64) -> Duration {
    let rate = u64::from(TICK_RATE);
    Duration::from_secs(tick / rate) + TICK_PERIOD * (tick % rate) as u32
}
