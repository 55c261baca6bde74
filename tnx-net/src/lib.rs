//! The netcode of tnx: rollback sessions over QUIC.
//!
//! A game goes online by its flags. This is what it needs besides: [`channel`] for messages of its
//! own, and [`trust`] for a matchmaker's tokens. The hidden modules may change in any release.

#[cfg(test)]
extern crate tnx_core as tnx;

pub mod channel;
mod datagram;
mod error;
#[cfg(feature = "agones")]
#[doc(hidden)]
pub mod fleet;
#[doc(hidden)]
pub mod link;
mod peer_id;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod simulator;
#[doc(hidden)]
pub mod transport;
pub mod trust;
#[doc(hidden)]
pub mod udp;

pub use error::TransportError;
pub use peer_id::PeerId;
#[doc(hidden)]
pub use session::fuzz_session;
#[doc(inline)]
pub use session::{Chat, Letter, Mismatch};
#[doc(hidden)]
pub use transport::CloseReason;
