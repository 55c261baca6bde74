//! The sizes of UDP datagrams.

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
