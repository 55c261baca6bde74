//! The worker pool that sweeps, uploads and background jobs share.

mod job_queue;
mod pool;
#[cfg(test)]
mod tests;
mod workers;

pub use pool::{Pool, PoolError};
