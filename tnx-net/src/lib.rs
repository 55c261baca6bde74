//! The netcode of tnx: rollback sessions over QUIC.
//!
//! A game goes online by its flags. This is what it needs besides: [`channel`] for messages of its
//! own, and [`trust`] for a matchmaker's tokens.
//!
//! The other modules are the interface for the program that drives a world, such as `tnx::App`, and
//! for tests. A game has no need of them, and they may change in any release.

#[cfg(test)]
extern crate tnx_core as tnx;

mod allowance;
pub mod channel;
mod datagram;
pub mod discovery;
mod error;
#[cfg(feature = "agones")]
pub mod fleet;
pub mod link;
pub mod node;
mod peer_id;
pub mod relay;
pub mod session;
pub mod simulator;
pub mod transport;
pub mod trust;
pub mod udp;

pub use datagram::Datagrams;
pub use error::TransportError;
pub use peer_id::PeerId;

pub use session::{Chat, Letter, Mismatch};
