//! The netcode of tnx: rollback sessions over QUIC.

pub mod channel;
#[cfg(feature = "agones")]
pub mod fleet;
pub mod link;
#[doc(hidden)]
pub mod transport;
pub mod trust;
#[doc(hidden)]
pub mod udp;

pub use transport::{CloseReason, PeerId, TransportError};
