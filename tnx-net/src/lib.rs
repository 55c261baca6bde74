//! The netcode of tnx: rollback sessions over QUIC.

pub mod channel;
#[cfg(feature = "agones")]
pub mod fleet;
pub mod link;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod simulator;
#[doc(hidden)]
pub mod transport;
pub mod trust;
#[doc(hidden)]
pub mod udp;

#[doc(hidden)]
pub use session::fuzz_session;
#[doc(inline)]
pub use session::{Chat, Letter, Mismatch};
pub use transport::{CloseReason, PeerId, TransportError};
