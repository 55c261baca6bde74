//! Finds the matches on the local network. A [`Browser`] broadcasts a query, and each host's [`Beacon`] answers it.
//!
//! Invariant: a beacon only ever answers, a private address, with no more bytes than it was sent.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use if_addrs::IfAddr;
use serde_derive::{Deserialize, Serialize};
use socket2::{Domain, Type};

use crate::datagram::{Datagrams, is_local};
use crate::session::{MAX_NAME_BYTES, one_line};
use crate::trust::digest;
use crate::udp::Socket;

/// The UDP port on which every beacon listens.
pub const PORT: u16 = 47770;

const QUERY_BYTES: usize = 160;
const QUERY_PERIOD: Duration = Duration::from_millis(500);
/// A match that has not answered in this long leaves the list.
const LIFETIME: Duration = Duration::from_secs(2);
const MAX_MATCHES: usize = 64;
/// The most queries that one call answers.
const MAX_ANSWERS: usize = 8;

/// What a host says of its match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The host's name.
    pub name: String,
    /// The people who play.
    pub players: u32,
    /// The most who can.
    pub max_players: u32,
    /// Whether it needs a password or a token.
    pub is_locked: bool,
}

#[derive(Serialize, Deserialize)]
struct Query {
    game: [u8; 8],
    /// The browser's time, which comes back with the answer.
    sent: Duration,
}

/// A match that has answered.
#[derive(Clone, Debug)]
pub struct Found {
    /// Where to join it.
    pub address: SocketAddr,
    /// The round trip, a tick of the host's included.
    pub ping: Duration,
    /// What it has said.
    pub listing: Listing,
    heard: Duration,
}

fn game_id(game: &str) -> [u8; 8] {
    digest(format!("tnx discovery 1 {game}").as_bytes())
}

/// The broadcast address of each IPv4 network that this machine is on, after its own address there.
pub fn networks() -> Vec<(Ipv4Addr, Ipv4Addr)> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let networks = interfaces.filter_map(|interface| match interface.addr {
        IfAddr::V4(own) if is_local(own.ip.into()) && !own.ip.is_loopback() => {
            Some((own.ip, own.ip | !own.netmask))
        }
        _ => None,
    });
    networks.collect()
}

/// Makes a match known to browsers of the same game.
pub struct Beacon {
    socket: UdpSocket,
    game: [u8; 8],
}

impl Beacon {
    /// Listens beside any other on this machine.
    pub fn open(game: &str) -> io::Result<Self> {
        let socket = socket2::Socket::new(Domain::IPV4, Type::DGRAM, None)?;
        socket.set_reuse_address(true)?;
        #[cfg(target_os = "macos")]
        socket.set_reuse_port(true)?;
        socket.set_nonblocking(true)?;
        socket.bind(&SocketAddr::from((Ipv4Addr::UNSPECIFIED, PORT)).into())?;
        Ok(Self {
            socket: socket.into(),
            game: game_id(game),
        })
    }

    /// Answers the queries that have come. It does so from the match's own socket, which tells where that is.
    pub fn answer(&self, from: &Socket, listing: impl Fn() -> Listing) {
        let mut bytes = [0; QUERY_BYTES];
        for _ in 0..MAX_ANSWERS {
            let Ok((QUERY_BYTES, asker)) = self.socket.recv_from(&mut bytes) else {
                return;
            };
            let query = postcard::from_bytes::<Query>(&bytes).ok();
            if let Some(query) =
                query.filter(|query| query.game == self.game && is_local(asker.ip()))
                && let Ok(answer) = postcard::to_slice(&(query, listing()), &mut bytes)
            {
                from.send(asker, answer);
            }
        }
    }
}

/// Asks for matches twice a second, for as long as it is polled.
pub struct Browser {
    socket: Socket,
    list: List,
}

struct List {
    game: [u8; 8],
    found: Vec<Found>,
    next_query: Duration,
}

impl Browser {
    /// It sends nothing yet.
    pub fn open(game: &str) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
        socket.set_broadcast(true)?;
        let list = List {
            game: game_id(game),
            found: Vec::new(),
            next_query: Duration::ZERO,
        };
        Ok(Self {
            socket: Socket::new(socket)?,
            list,
        })
    }

    /// The matches that answer, in the order in which they were found.
    pub fn poll(&mut self, now: Duration) -> &[Found] {
        self.socket.receive_into(now, &mut self.list);
        self.socket.send_from(now, &mut self.list);
        &self.list.found
    }
}

impl Datagrams for List {
    fn receive(&mut self, now: Duration, address: SocketAddr, datagram: &[u8]) {
        let answer = postcard::from_bytes::<(Query, Listing)>(datagram).ok();
        let Some((query, mut listing)) =
            answer.filter(|(query, _)| query.game == self.game && is_local(address.ip()))
        else {
            return;
        };
        listing.name = one_line(&listing.name, MAX_NAME_BYTES);
        let found = Found {
            address,
            ping: now.saturating_sub(query.sent),
            listing,
            heard: now,
        };
        match self.found.iter_mut().find(|known| known.address == address) {
            Some(known) => *known = found,
            None => self.found.push(found),
        }
        self.found.truncate(MAX_MATCHES);
    }

    fn transmit(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        self.found.retain(|found| now < found.heard + LIFETIME);
        let mut bytes = [0; QUERY_BYTES];
        if now >= self.next_query
            && postcard::to_slice(
                &Query {
                    game: self.game,
                    sent: now,
                },
                &mut bytes,
            )
            .is_ok()
        {
            self.next_query = now + QUERY_PERIOD;
            networks()
                .into_iter()
                .for_each(|(_, everyone)| send((everyone, PORT).into(), &bytes));
        }
    }
}
