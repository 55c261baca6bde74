//! A server and its clients on a virtual clock.

use std::net::SocketAddr;
use std::time::Duration;

use tnx_net::PeerId;
use tnx_net::channel::{Delivery, Incoming, Malformed, Message, NetChannel};
use tnx_net::link::Link;
use tnx_net::transport::{CloseReason, Endpoint, MAX_DATAGRAM_BYTES, TransportEvent};
use tnx_net::trust::{Identity, ServerCheck};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 512);

pub fn address(host: u8, port: u16) -> SocketAddr {
    SocketAddr::from(([10, 0, 0, host], port))
}

pub fn server_address() -> SocketAddr {
    address(1, 7000)
}

macro_rules! messages {
    ($($name:ident = $id:literal, $delivery:ident;)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name(pub Vec<u8>);

        impl Message for $name {
            const ID: u16 = $id;
            const DELIVERY: Delivery = Delivery::$delivery;
            const MAX_BYTES: usize = 16 << 20;

            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.0);
            }

            fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
                Ok(Self(bytes.to_vec()))
            }
        }
    )*};
}

messages! {
    Quick = 1, Unreliable;
    Sure = 2, Reliable;
    Big = 3, Bulk;
    Widest = 65535, Unreliable;
}

/// `len` bytes that start with a number.
pub fn numbered(number: u64, len: usize) -> Vec<u8> {
    let mut bytes = number.to_le_bytes().to_vec();
    bytes.resize(len.max(8), number as u8);
    bytes
}

pub fn number_of(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes[..8].try_into().unwrap())
}

pub fn drain(channel: &mut NetChannel) -> Vec<Incoming> {
    std::iter::from_fn(|| channel.receive()).collect()
}

pub struct Side {
    pub endpoint: Endpoint,
    pub connected: Vec<PeerId>,
    pub closed: Vec<(PeerId, CloseReason)>,
}

impl Side {
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            connected: Vec::new(),
            closed: Vec::new(),
        }
    }

    pub fn channel(&mut self, index: usize) -> &mut NetChannel {
        self.endpoint
            .channel(self.connected[index])
            .unwrap_or_else(|| panic!("{:?}", self.closed))
    }

    pub fn take_events(&mut self) {
        while let Some(event) = self.endpoint.next_event() {
            match event {
                TransportEvent::Connected(peer) => self.connected.push(peer),
                TransportEvent::Closed(peer, reason) => self.closed.push((peer, reason)),
            }
        }
    }
}

pub struct Client {
    pub side: Side,
    pub address: SocketAddr,
    pub up: Link,
    pub down: Link,
}

pub struct Net {
    pub now: Duration,
    pub server: Side,
    pub clients: Vec<Client>,
    seed: u64,
}

impl Net {
    pub fn new(identity: &Identity, seed: u64) -> Self {
        let server = Side::new(Endpoint::server(identity, Some(seed)).unwrap());
        Self {
            now: Duration::ZERO,
            server,
            clients: Vec::new(),
            seed,
        }
    }

    /// A server with one client, connected.
    pub fn pair(link: &str, seed: u64) -> Self {
        let mut net = Self::new(&Identity::generate().unwrap(), seed);
        net.join(link);
        net
    }

    pub fn dial(&mut self, address: SocketAddr, link: &str, check: &ServerCheck) {
        let seed = self.seed * 1000 + self.clients.len() as u64;
        let endpoint = Endpoint::client(server_address(), check, self.now, Some(seed)).unwrap();
        let [up, down] = [seed, !seed].map(|seed| Link::new(link.parse().unwrap(), seed));
        self.clients.push(Client {
            side: Side::new(endpoint),
            address,
            up,
            down,
        });
    }

    pub fn join(&mut self, link: &str) {
        let index = self.clients.len();
        self.dial(address(2, index as u16 + 1), link, &ServerCheck::default());
        self.until(10.0, |net| {
            net.server.connected.len() > index && !net.clients[index].side.connected.is_empty()
        });
    }

    /// The first client's end of its channel.
    pub fn client(&mut self) -> &mut NetChannel {
        self.clients[0].side.channel(0)
    }

    pub fn step(&mut self) {
        let Self {
            now,
            server,
            clients,
            ..
        } = self;
        server.endpoint.transmit(*now, &mut |to, datagram| {
            assert!(datagram.len() <= MAX_DATAGRAM_BYTES);
            if let Some(client) = clients.iter_mut().rfind(|client| client.address == to) {
                client.down.send(*now, server_address(), to, datagram);
            }
        });
        for Client {
            side, address, up, ..
        } in clients.iter_mut()
        {
            side.endpoint.transmit(*now, &mut |to, datagram| {
                assert!(datagram.len() <= MAX_DATAGRAM_BYTES);
                up.send(*now, *address, to, datagram);
            });
        }
        *now += TICK;
        for client in clients {
            while let Some((from, _, datagram)) = client.up.receive(*now) {
                server.endpoint.receive(*now, from, &datagram);
            }
            while let Some((from, _, datagram)) = client.down.receive(*now) {
                client.side.endpoint.receive(*now, from, &datagram);
            }
            client.side.take_events();
        }
        server.take_events();
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds * 512.0) as u32).for_each(|_| self.step());
    }

    #[track_caller]
    pub fn until(&mut self, seconds: f64, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = self.now + Duration::from_secs_f64(seconds);
        while !done(self) {
            assert!(
                self.now < deadline,
                "not done in {seconds} s, with seed {}",
                self.seed
            );
            self.step();
        }
    }
}
