//! Physics in a tick and in a frame, and the calls behind a back end's own API.

mod interpolation;
mod step;

pub use interpolation::{Interpolation, compose};
pub(crate) use step::PhysicsSlot;
