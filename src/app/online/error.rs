//! What can keep a run from going online, or end it there.

use std::io;
use std::net::SocketAddr;

use tnx_net::TransportError;
use tnx_net::session::Ending;
use tnx_net::trust::Credential;

#[derive(Debug, thiserror::Error)]
pub(super) enum OnlineError {
    #[error("{0}: {1}")]
    Flag(&'static str, TransportError),
    #[error("{0}: {1:?} is no address ({2}): give a host and a port, as in 127.0.0.1:7777")]
    NoAddress(&'static str, String, io::Error),
    #[error("{0}: it must have 1 to {max} bytes", max = Credential::MAX_BYTES)]
    SecretLength(&'static str),
    #[error("--ticks {last}: the match is at tick {tick} already")]
    TooLate { tick: u64, last: u64 },
    #[error("{0}: {1}")]
    Ended(SocketAddr, Ending),
    #[error("{ended}, at tick {tick} of {last}")]
    EndedEarly {
        ended: Box<Self>,
        tick: u64,
        last: u64,
    },
}

impl From<OnlineError> for tnx_core::Error {
    fn from(error: OnlineError) -> Self {
        Self::other(error)
    }
}
