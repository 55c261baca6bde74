//! The simulation half of tnx. It knows no GPU, no physics library and no socket.

pub mod publish;

mod threads;

pub use threads::{Pool, PoolError};
pub mod lanes;
mod math;

pub use math::{
    Angle, Dt, Fixed32, Fixed64, Number, ParseFixedError, Quat, RandomRange, Rng, TICK_RATE,
    Unit32, Vec3,
};
