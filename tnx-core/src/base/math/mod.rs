//! Fixed-point numbers, vectors, rotations, time steps and random streams.
//!
//! Each function is written once, on lanes. Its plain form runs that same code on one lane, so no
//! width can disagree with another.

mod angle;
mod decimal;
mod dt;
mod fixed32;
mod fixed64;
mod mistakes;
mod number;
mod operators;
mod quat;
mod rng;
mod series;
mod spin;
mod trigonometry;
mod turn_rate;
mod unit32;
mod unit_vector;
mod vec3;

pub use angle::Angle;
pub use decimal::ParseFixedError;
pub use dt::{Dt, TICK_RATE};
pub use fixed32::Fixed32;
pub use fixed64::Fixed64;
pub use number::Number;
pub use quat::Quat;
pub use rng::{RandomRange, Rng};
pub use turn_rate::TurnRate;
pub use unit32::Unit32;
pub use vec3::Vec3;
