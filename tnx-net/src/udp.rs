//! Carries an endpoint's datagrams over real UDP.

use std::collections::HashMap;
use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};

use crate::datagram::Datagrams;
use crate::error::{Result, TransportError};
use crate::link::{Link, LinkSettings};

/// The most datagrams that one call takes in, so that a flood cannot hold up the tick for long.
const MAX_PER_CALL: usize = 256;

/// The system may hand over several datagrams of one sender at once.
const BUFFER_BYTES: usize = 1 << 16;

/// Which of this machine's addresses each peer has called. A socket on a wildcard address must
/// answer from that one, or the peer takes the answer for a stranger's.
#[derive(Default)]
struct Called {
    recent: HashMap<SocketAddr, IpAddr>,
    earlier: HashMap<SocketAddr, IpAddr>,
}

impl Called {
    const MAX_RECENT: usize = 1 << 14;

    fn note(&mut self, peer: SocketAddr, own: IpAddr) {
        if self.recent.len() == Self::MAX_RECENT {
            self.earlier = std::mem::take(&mut self.recent);
        }
        self.recent.insert(peer, own);
    }

    fn by(&self, peer: SocketAddr) -> Option<IpAddr> {
        self.recent.get(&peer).or(self.earlier.get(&peer)).copied()
    }
}

/// A UDP socket that never blocks.
pub struct Socket {
    socket: UdpSocket,
    /// Wine lacks the options that this needs. There the system chooses the address to answer from.
    state: Option<UdpSocketState>,
    local: SocketAddr,
    /// A client has none, so that it follows its machine to another network.
    called: Option<Called>,
    buffer: Vec<u8>,
    inward: Option<Link>,
    outward: Option<Link>,
}

impl Socket {
    /// Opens a socket on a local address. With port 0, the system chooses one.
    pub fn bind(address: SocketAddr) -> Result<Self> {
        let opened = UdpSocket::bind(address).and_then(Self::new);
        opened.map_err(|source| TransportError::Bind { address, source })
    }

    pub(crate) fn new(socket: UdpSocket) -> io::Result<Self> {
        let local = socket.local_addr()?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            state: UdpSocketState::new((&socket).into()).ok(),
            socket,
            local,
            called: local.ip().is_unspecified().then(Called::default),
            buffer: vec![0; BUFFER_BYTES],
            inward: None,
            outward: None,
        })
    }

    /// Opens a socket from which to reach `server`: on loopback only, if that is where it is.
    pub fn bind_for(server: SocketAddr) -> Result<Self> {
        let ip: IpAddr = match (server.is_ipv4(), server.ip().is_loopback()) {
            (true, true) => Ipv4Addr::LOCALHOST.into(),
            (true, false) => Ipv4Addr::UNSPECIFIED.into(),
            (false, true) => Ipv6Addr::LOCALHOST.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = Self::bind(SocketAddr::new(ip, 0))?;
        Ok(Self {
            called: None,
            ..socket
        })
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

    /// Its address for those who share a network with the way to `remote`. Nothing is sent to find that.
    pub fn address_toward(&self, remote: SocketAddr) -> Option<SocketAddr> {
        let probe = UdpSocket::bind((self.local.ip(), 0)).ok()?;
        probe.connect(remote).ok()?;
        Some((probe.local_addr().ok()?.ip(), self.local.port()).into())
    }

    /// Sleeps until a datagram has arrived, for at most `limit`.
    pub fn wait(&mut self, limit: Duration) -> io::Result<()> {
        self.socket.set_read_timeout(Some(limit))?;
        self.socket.set_nonblocking(false)?;
        // Whatever it says, receiving says again.
        let _ = self.socket.peek_from(&mut self.buffer);
        self.socket.set_nonblocking(true)
    }

    /// Whether a simulated link still holds datagrams that [`send_from`](Self::send_from) will send.
    pub fn is_holding(&self) -> bool {
        self.outward.as_ref().is_some_and(|link| !link.is_empty())
    }

    fn receive(&mut self) -> io::Result<RecvMeta> {
        let mut meta = [RecvMeta::default()];
        match &self.state {
            Some(state) => {
                _ = state.recv(
                    (&self.socket).into(),
                    &mut [IoSliceMut::new(&mut self.buffer)],
                    &mut meta,
                )?
            }
            None => {
                (meta[0].len, meta[0].addr) = self.socket.recv_from(&mut self.buffer)?;
                meta[0].stride = meta[0].len;
            }
        }
        Ok(meta[0])
    }

    /// Gives the endpoint the datagrams that have arrived, up to 256 of them.
    pub fn receive_into(&mut self, now: Duration, endpoint: &mut impl Datagrams) {
        let mut taken = 0;
        while taken < MAX_PER_CALL {
            taken += 1;
            let meta = match self.receive() {
                Ok(meta) => meta,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Some systems report here the ICMP error that an earlier datagram drew. It is
                // about one peer and can be forged, so that peer is left to time out.
                Err(error) => {
                    tracing::debug!(%error, "a datagram was not received");
                    continue;
                }
            };
            if let (Some(called), Some(own)) = (&mut self.called, meta.dst_ip) {
                called.note(meta.addr, own);
            }
            let datagrams = self.buffer[..meta.len].chunks(meta.stride.max(1));
            taken += datagrams.len().saturating_sub(1);
            for datagram in datagrams {
                match &mut self.inward {
                    Some(link) => link.send(now, meta.addr, self.local, datagram),
                    None => endpoint.receive(now, meta.addr, datagram),
                }
            }
        }
        if let Some(link) = &mut self.inward {
            for (from, _, datagram) in std::iter::from_fn(|| link.receive(now)).take(MAX_PER_CALL) {
                endpoint.receive(now, from, &datagram);
            }
        }
    }

    /// Sends all that the endpoint has to send. What the system will not take counts as lost.
    pub fn send_from(&mut self, now: Duration, endpoint: &mut impl Datagrams) {
        let Some(mut link) = self.outward.take() else {
            return endpoint.transmit(now, &mut |to, datagram| self.send(to, datagram));
        };
        endpoint.transmit(now, &mut |to, datagram| {
            link.send(now, self.local, to, datagram)
        });
        while let Some((_, to, datagram)) = link.receive(now) {
            self.send(to, &datagram);
        }
        self.outward = Some(link);
    }

    pub(crate) fn send(&self, to: SocketAddr, datagram: &[u8]) {
        let transmit = Transmit {
            destination: to,
            ecn: None,
            contents: datagram,
            segment_size: None,
            src_ip: self.called.as_ref().and_then(|called| called.by(to)),
        };
        let sent = match &self.state {
            Some(state) => state.try_send((&self.socket).into(), &transmit),
            None => self.socket.send_to(datagram, to).map(drop),
        };
        if let Err(error) = sent {
            tracing::debug!(%error, %to, "a datagram was not sent");
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use socket2::{Domain, Type};

    use super::*;
    use crate::transport::{Endpoint, TransportEvent};
    use crate::trust::{Identity, ServerCheck};

    #[test]
    fn a_server_on_a_wildcard_address_answers_from_the_one_that_was_called() {
        // Tied to the loopback device, so that nothing else can reach it.
        let wildcard = socket2::Socket::new(Domain::IPV4, Type::DGRAM, None).unwrap();
        wildcard.bind_device(Some(b"lo")).unwrap();
        (wildcard.bind(&SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)).into())).unwrap();
        let mut listening = Socket::new(wildcard.into()).unwrap();
        let second = SocketAddr::from(([127, 0, 0, 2], listening.local_addr().port()));
        let mut calling = Socket::bind_for(second).unwrap();
        let mut server = Endpoint::server(&Identity::generate().unwrap(), None).unwrap();
        let mut client =
            Endpoint::client(second, &ServerCheck::default(), Duration::ZERO, None).unwrap();
        let event = (0..).map(Duration::from_millis).find_map(|now| {
            for (socket, endpoint) in [(&mut calling, &mut client), (&mut listening, &mut server)] {
                socket.receive_into(now, endpoint);
                socket.send_from(now, endpoint);
            }
            client.next_event()
        });
        assert!(
            matches!(event, Some(TransportEvent::Connected(_))),
            "{event:?}"
        );
    }
}
