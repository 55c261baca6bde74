//! QUIC with no I/O and no clock: datagrams and the time go in, datagrams and events come out.
//!
//! Every time is a [`Duration`](std::time::Duration) since a start of the caller's choosing.

mod config;
mod congestion;
mod endpoint;
mod error;
mod event;
pub mod fuzz;
mod gate;
mod peer;
mod streams;

pub use endpoint::Endpoint;
pub use error::{Result, TransportError};
pub use event::{CloseReason, LIMIT_CODE, PeerId, TransportEvent};
pub use gate::{MAX_HANDSHAKES, MAX_HANDSHAKES_PER_ADDRESS};

/// The most payload that a UDP datagram carries.
pub const MAX_DATAGRAM_BYTES: usize = 1200;

/// The bytes of IP and UDP header on each datagram to or from `address`.
pub(crate) fn header_bytes(address: std::net::SocketAddr) -> usize {
    if address.ip().to_canonical().is_ipv4() {
        28
    } else {
        48
    }
}
