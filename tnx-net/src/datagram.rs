//! UDP datagrams: their sizes, their addresses, and what takes and gives them.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Duration;

/// The most payload that a UDP datagram carries, besides the 11 bytes that a join by code adds.
pub const MAX_DATAGRAM_BYTES: usize = 1200;

/// One end of a protocol, which a socket or a simulator drives.
pub trait Datagrams {
    /// Takes in one datagram. One that makes no sense is dropped.
    fn receive(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]);

    /// Runs the timers, and calls `send` with each datagram that is due.
    fn transmit(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8]));
}

/// The bytes of IP and UDP header on each datagram to or from `address`.
pub(crate) fn header_bytes(address: SocketAddr) -> usize {
    if address.ip().to_canonical().is_ipv4() {
        28
    } else {
        48
    }
}

/// Whether it is a loopback, private or link-local address.
pub(crate) fn is_local(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

/// The part of an address that one customer cannot vary.
pub(crate) fn site(address: SocketAddr) -> IpAddr {
    match address.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// Whether it stands for a peer that was met through a relay. Those are from 240.0.0.0/4, which no network uses.
pub(crate) fn is_alias(address: SocketAddr) -> bool {
    matches!(address.ip(), IpAddr::V4(ip) if ip.octets()[0] >= 240)
}
