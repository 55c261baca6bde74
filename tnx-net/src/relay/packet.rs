//! What a relay, a host and a guest say to each other. Relays outlive games' versions, so kinds are only ever added.

use std::net::SocketAddr;
use std::time::Duration;

use serde_derive::{Deserialize, Serialize};

use crate::datagram::MAX_DATAGRAM_BYTES;
use crate::trust::Code;

/// Names a host, or one guest's route to one. Strangers cannot guess it.
pub(super) type Id = [u8; 8];

/// A match or a route that nobody has asked for in this long is forgotten.
pub(super) const LIFETIME: Duration = Duration::from_secs(15);

/// The most guests of one match.
pub(super) const MAX_ROUTES: usize = 128;

const MAX_BYTES: usize = MAX_DATAGRAM_BYTES + 11;

/// Why a relay will not help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// Nobody hosts that code.
    #[error("no match has this code: check it, and that its host is still there")]
    UnknownCode,
    /// The asker's address has named too many codes.
    #[error("too many codes have been tried from this address: wait a minute")]
    TooManyGuesses,
    /// It has its limit of matches, or the match its limit of guests.
    #[error("the relay is full")]
    Full,
    /// Another host has that code.
    #[error("another host has this code")]
    Taken,
    /// It has said nothing for some seconds.
    #[error("the relay does not answer")]
    Silence,
}

/// Where a machine is: as the relay sees it, and by its own word on its own network.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Place {
    pub public: SocketAddr,
    pub local: Option<SocketAddr>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ask {
    pub id: Id,
    pub code: Code,
    pub is_host: bool,
    pub cookie: [u8; 8],
    pub local: Option<SocketAddr>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Packet<'a> {
    /// A datagram of a route, through the relay or not.
    Data(Id, &'a [u8]),
    /// Between a host and a guest, to open a direct path and to keep it open.
    /// The answer repeats the second part, which proves that its address is its own.
    Ping(Id, [u8; 8]),
    Pong(Id, [u8; 8]),
    /// To the relay, again and again: to host a code, or to reach its host.
    Ask(Ask),
    /// Ask again with this, which proves the address. It is all that a forged sender can draw, and smaller than an `Ask`.
    Cookie(Id, [u8; 8]),
    Refused(Id, Refusal),
    Hosting(Id),
    /// To each end of a route, where the other is.
    Introduction {
        to: Id,
        route: Id,
        place: Place,
    },
}

impl<'a> Packet<'a> {
    /// Whether a datagram is meant as one of these, and not as QUIC.
    pub fn claims(datagram: &[u8]) -> bool {
        datagram.first().is_some_and(|kind| *kind < 0x40)
    }

    pub fn decode(datagram: &'a [u8]) -> Option<Self> {
        postcard::from_bytes(datagram)
            .ok()
            .filter(|_| datagram.len() <= MAX_BYTES)
    }

    pub fn send(&self, to: SocketAddr, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        if let Ok(bytes) = postcard::to_slice(self, &mut [0; MAX_BYTES]) {
            send(to, bytes);
        }
    }
}
