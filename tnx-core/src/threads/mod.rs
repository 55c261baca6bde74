//! The worker pool that sweeps, uploads and background jobs share.

mod board;
mod crew;
mod pool;
#[cfg(test)]
mod tests;

pub use pool::{Pool, PoolError};
