//! The simulation half of tnx. It knows no GPU, no physics library and no socket.

pub mod publish;

mod threads;

pub use threads::{Pool, PoolError};
