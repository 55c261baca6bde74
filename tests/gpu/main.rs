//! Tests of the renderer on a real device. With no adapter they fail; they never skip.
#![cfg(feature = "render")]

mod corrections;
mod failures;
mod motion;
mod pictures;
mod rollback;
mod stage;
mod travel;
mod upload;
mod world;
