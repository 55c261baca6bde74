//! Authority state: what only one machine decides, staged there and committed by every peer.
//!
//! The invariant: nothing staged can be read by a tick. It reaches the simulation only as the bytes
//! of a record, which history keeps like input, so a replay drops whatever it stages itself.

mod commit;
mod sending;
mod staging;
mod sweep;
mod values;

pub use staging::{Authority, StagedSpawn, authority_of};
