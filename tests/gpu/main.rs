//! Tests of the renderer on a real device. With no adapter they fail; they never skip.
#![cfg(feature = "render")]

mod failures;
mod motion;
mod pictures;
mod stage;
mod upload;
mod world;
