use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// A result whose error is a [`TransportError`].
pub type Result<T, E = TransportError> = std::result::Result<T, E>;

/// Why a connection could not be set up, or a message could not be sent.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TransportError {
    /// A file could not be read or written.
    #[error("cannot use {}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A socket could not be opened.
    #[error("cannot open a UDP socket on {address}: {source}")]
    Bind {
        /// The local address.
        address: SocketAddr,
        /// What the system said.
        source: io::Error,
    },
    /// A certificate, key, address or other setting is unusable.
    #[error("{0}")]
    Invalid(String),
    /// The default server check was asked to trust a server on the internet.
    #[error(
        "{0} is not on a private network, so its server must be checked: \
         join by its code, or give the server's fingerprint, or a certificate authority and the server's name"
    )]
    PublicAddress(SocketAddr),
    /// A message is longer than its type or its delivery allows.
    #[error("message {id} has {bytes} bytes, and its limit is {limit}")]
    TooLarge {
        /// The message's type.
        id: u16,
        /// Its encoded length.
        bytes: usize,
        /// The most that it may have.
        limit: usize,
    },
    /// The peer is not taking messages as fast as they are sent. The message was not queued.
    #[error("the send queue is full: it holds at most {limit} {unit}")]
    QueueFull {
        /// The most that the queue holds.
        limit: usize,
        /// What that counts.
        unit: &'static str,
    },
    /// A report to Agones could not be made.
    #[error("cannot report to Agones: {0}")]
    Fleet(String),
    /// The connection has ended.
    #[error("the connection is closed")]
    Closed,
}

pub(crate) fn invalid(text: impl ToString) -> TransportError {
    TransportError::Invalid(text.to_string())
}
