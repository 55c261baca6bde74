//! Sound. Each frame a game says what should be heard, and the mixer makes it so through kira.
//!
//! Invariant: nothing here reaches the simulation, and no call waits for the device.

#![cfg_attr(not(feature = "audio"), allow(dead_code))]

mod cues;
#[cfg(feature = "audio")]
mod decode;
#[cfg(feature = "audio")]
mod device;
mod limits;
#[cfg(feature = "audio")]
mod mixer;
#[cfg(feature = "audio")]
mod output;
mod sound;
#[cfg(all(test, feature = "audio"))]
mod tests;
#[cfg(feature = "audio")]
pub(crate) mod wav;

pub(crate) use cues::Cues;
pub use cues::{Audio, Volumes};
#[cfg(feature = "audio")]
pub use mixer::Mixer;
pub use sound::Sound;
