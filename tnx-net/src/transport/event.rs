use quinn_proto::ConnectionError;

use crate::peer_id::PeerId;
use crate::trust::{NEW_IDENTITY, printable};

/// The close code that a peer is sent when it breaks a limit or the framing of messages.
pub const LIMIT_CODE: u32 = u32::MAX;

/// A change in an endpoint's connections.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportEvent {
    /// The handshake is done. Exactly one `Closed` follows.
    Connected(PeerId),
    /// The connection has ended, and its channel is gone. A client also gets this, with no
    /// `Connected` before it, when its handshake fails.
    Closed(PeerId, CloseReason),
}

/// Why a connection ended. Every text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CloseReason {
    /// Nothing was heard from the peer for about five seconds.
    #[error("timed out: nothing was heard from the peer")]
    TimedOut,
    /// The peer has dropped it, as after a silence that only the peer noticed.
    #[error("the peer no longer knows this connection")]
    Forgotten,
    /// The peer closed it.
    #[error("closed by the peer: {text}")]
    ByPeer {
        /// The peer's code.
        code: u32,
        /// The peer's reason.
        text: String,
    },
    /// This side closed it.
    #[error("closed: {text}")]
    ByUs {
        /// The code that the peer was sent.
        code: u32,
        /// The reason that the peer was sent.
        text: String,
    },
    /// The peer broke one of the channel's limits, or the framing of messages.
    #[error("the peer broke a limit: {0}")]
    Limit(String),
    /// The server is not the one that the client was told to expect.
    #[error("the server failed its check: {0}")]
    ServerCheck(String),
    /// The server that a client trusted on first use has a new identity.
    #[error("the server has a new identity, so it has been restarted or replaced: join again")]
    Restarted,
    /// QUIC itself refused or failed.
    #[error("the connection failed: {0}")]
    Failed(String),
}

impl CloseReason {
    pub(super) fn from_quic(error: ConnectionError, checking_server: bool) -> Self {
        const TLS_ALERTS: std::ops::Range<u64> = 0x100..0x200;
        match error {
            ConnectionError::TimedOut => Self::TimedOut,
            ConnectionError::Reset => Self::Forgotten,
            ConnectionError::ApplicationClosed(close) => Self::ByPeer {
                code: u32::try_from(close.error_code.into_inner()).unwrap_or(u32::MAX),
                text: printable(&String::from_utf8_lossy(&close.reason)),
            },
            ConnectionError::TransportError(error)
                if checking_server && error.reason.ends_with(NEW_IDENTITY) =>
            {
                Self::Restarted
            }
            ConnectionError::TransportError(error)
                if checking_server && TLS_ALERTS.contains(&u64::from(error.code)) =>
            {
                Self::ServerCheck(printable(
                    error.reason.trim_start_matches("unexpected error: "),
                ))
            }
            other => Self::Failed(printable(&other.to_string())),
        }
    }
}
