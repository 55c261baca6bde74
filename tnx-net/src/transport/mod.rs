//! QUIC with no I/O and no clock: datagrams and the time go in, datagrams and events come out.
//!
//! Every time is a [`Duration`](std::time::Duration) since a start of the caller's choosing.

mod config;
mod congestion;
mod endpoint;
mod event;
pub mod fuzz;
mod gate;
mod peer;
mod streams;

pub use crate::datagram::MAX_DATAGRAM_BYTES;
pub use endpoint::Endpoint;
pub use event::{CloseReason, LIMIT_CODE, TransportEvent};
pub use gate::{MAX_HANDSHAKES, MAX_HANDSHAKES_PER_ADDRESS};
