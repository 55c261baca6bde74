//! What a client reports when its session goes wrong or ends.

use std::fmt;

use tnx_core::Desync;

/// Why a client is no longer in its session.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ending {
    /// It chose to leave.
    #[error("the player has left")]
    Left,
    /// The server has ended the match.
    #[error("the server has ended the match")]
    MatchOver,
    /// The host has left, and has named a successor.
    #[error("the host has left")]
    HostLeft,
    /// A travel has broken the session's continuity.
    #[error("the session is over")]
    SessionOver,
    /// The server fell silent, or never answered. Another connection may get through.
    #[error("the server does not answer")]
    Silence,
    /// The server has refused or removed it, or could not be trusted or understood.
    #[error("{0}")]
    Failed(String),
}

/// A confirmed tick at which a client's state was not the authority's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The tick whose hash differed.
    pub tick: u64,
    /// The last tick whose hash had matched.
    pub matched: u64,
    /// The first field that differed from the snapshot that repaired it, with this machine's value
    /// first. It is `None` if the two had come to agree again, or ticks between were missed.
    pub difference: Option<Desync>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, matched, .. } = self;
        write!(
            formatter,
            "desync between ticks {matched} and {tick}, now repaired"
        )?;
        match &self.difference {
            Some(Desync {
                tick,
                owner,
                field,
                first,
                replayed,
                ..
            }) => write!(
                formatter,
                ": after tick {tick}, `{field}` of {owner} was {first} here and {replayed} on the server"
            ),
            None => Ok(()),
        }
    }
}
