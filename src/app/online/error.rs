//! What can keep a run from going online, or end it there.

use tnx_net::session::Ending;

/// Why a match cannot be hosted or joined. A menu shows only the cause.
#[derive(Debug, thiserror::Error)]
#[error("{flag}: {cause}")]
pub(super) struct PlanError {
    pub flag: &'static str,
    pub cause: String,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum OnlineError {
    #[error("--ticks {last}: the match is at tick {tick} already")]
    TooLate { tick: u64, last: u64 },
    #[error("{0}: {1}")]
    Ended(String, Ending),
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
