//! Carries an endpoint's datagrams over real UDP.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use crate::link::{Link, LinkSettings};
use crate::transport::{Endpoint, MAX_DATAGRAM_BYTES, Result, TransportError};

/// The most datagrams that one call takes in, so that a flood cannot hold up the tick for long.
const MAX_PER_CALL: usize = 256;

/// A UDP socket that never blocks.
pub struct Socket {
    socket: UdpSocket,
    local: SocketAddr,
    inward: Option<Link>,
    outward: Option<Link>,
}

impl Socket {
    /// Opens a socket on a local address. With port 0, the system chooses one.
    pub fn bind(address: SocketAddr) -> Result<Self> {
        let open = || -> std::io::Result<Self> {
            let socket = UdpSocket::bind(address)?;
            socket.set_nonblocking(true)?;
            Ok(Self {
                local: socket.local_addr()?,
                socket,
                inward: None,
                outward: None,
            })
        };
        open().map_err(|source| TransportError::Bind { address, source })
    }

    /// Opens a socket from which to reach `server`: on loopback only, if that is where it is.
    pub fn bind_for(server: SocketAddr) -> Result<Self> {
        let ip: IpAddr = match (server.is_ipv4(), server.ip().is_loopback()) {
            (true, true) => Ipv4Addr::LOCALHOST.into(),
            (true, false) => Ipv4Addr::UNSPECIFIED.into(),
            (false, true) => Ipv6Addr::LOCALHOST.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::bind(SocketAddr::new(ip, 0))
    }

    /// Passes each direction through a simulated link.
    pub fn with_link(mut self, settings: LinkSettings, seed: u64) -> Self {
        self.inward = Some(Link::new(settings.clone(), seed));
        self.outward = Some(Link::new(settings, !seed));
        self
    }

    /// The address that it is bound to.
    pub fn local_addr(&self) -> SocketAddr {
        self.local
    }

    /// Whether a simulated link still holds datagrams that [`send_from`](Self::send_from) will send.
    pub fn is_holding(&self) -> bool {
        self.outward.as_ref().is_some_and(|link| !link.is_empty())
    }

    /// Gives the endpoint the datagrams that have arrived, up to 256 of them.
    pub fn receive_into(&mut self, now: Duration, endpoint: &mut Endpoint) {
        // One byte more shows that a datagram is too long.
        let mut buffer = [0; MAX_DATAGRAM_BYTES + 1];
        for _ in 0..MAX_PER_CALL {
            match (self.socket.recv_from(&mut buffer), &mut self.inward) {
                (Ok((len, from)), Some(link)) => link.send(now, from, self.local, &buffer[..len]),
                (Ok((len, from)), None) => endpoint.receive(now, from, &buffer[..len]),
                (Err(error), _) if error.kind() == ErrorKind::WouldBlock => break,
                // Some systems report here the ICMP error that an earlier datagram drew. It is
                // about one peer and can be forged, so that peer is left to time out.
                (Err(error), _) => tracing::debug!(%error, "a datagram was not received"),
            }
        }
        if let Some(link) = &mut self.inward {
            for (from, _, datagram) in std::iter::from_fn(|| link.receive(now)).take(MAX_PER_CALL) {
                endpoint.receive(now, from, &datagram);
            }
        }
    }

    /// Sends all that the endpoint has to send. What the system will not take counts as lost.
    pub fn send_from(&mut self, now: Duration, endpoint: &mut Endpoint) {
        let mut send = |to: SocketAddr, datagram: &[u8]| {
            if let Err(error) = self.socket.send_to(datagram, to) {
                tracing::debug!(%error, %to, "a datagram was not sent");
            }
        };
        let Some(link) = &mut self.outward else {
            return endpoint.transmit(now, &mut send);
        };
        endpoint.transmit(now, &mut |to, datagram| {
            link.send(now, self.local, to, datagram)
        });
        while let Some((_, to, datagram)) = link.receive(now) {
            send(to, &datagram);
        }
    }
}
