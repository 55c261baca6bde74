//! A host to connect to, and one try at it.

use std::net::SocketAddr;
use std::time::Duration;

use crate::datagram::is_local;
use crate::error::{Result, invalid};
use crate::relay::Router;
use crate::transport::Endpoint;
use crate::trust::{Code, Fingerprint, ServerCheck};

/// Where a host is, and how to make sure of it.
#[derive(Clone, Debug, derive_more::Display)]
pub enum Target {
    /// One that can be reached as it is.
    #[display("{_0}")]
    Address(SocketAddr, ServerCheck),
    /// One that a relay knows.
    #[display("{_0}")]
    Code(Code),
}

impl Target {
    /// How a client of this host reaches one of its successors, if it can.
    pub(super) fn successor(
        &self,
        own: Fingerprint,
        address: Option<SocketAddr>,
        has_code: bool,
    ) -> Option<Self> {
        // A host must not be able to aim its clients at a network that it is not on itself.
        let scope = |address: SocketAddr| (is_local(address.ip()), address.ip().is_loopback());
        match (self, address) {
            (Self::Address(host, _), Some(address))
                if scope(*host) == scope(address) && (is_local(address.ip()) || !has_code) =>
            {
                Some(Self::Address(address, ServerCheck::pinned(own)))
            }
            _ => has_code.then(|| Self::Code(Code::of(own))),
        }
    }

    /// Its address, which for a code is the alias of a new route.
    pub(super) fn locate(&self, router: Option<&mut Router>) -> Result<SocketAddr> {
        match (self, router) {
            (Self::Address(address, _), _) => Ok(*address),
            (Self::Code(code), Some(router)) => Ok(router.visit(*code)),
            (Self::Code(_), None) => Err(invalid("a code needs a relay, and this game names none")),
        }
    }

    pub(super) fn dial(
        &self,
        address: SocketAddr,
        now: Duration,
        seed: Option<u64>,
    ) -> Result<Endpoint> {
        match self {
            Self::Address(_, check) => Endpoint::client(address, check, now, seed),
            Self::Code(code) => Endpoint::client(address, &ServerCheck::code(*code), now, seed),
        }
    }
}
