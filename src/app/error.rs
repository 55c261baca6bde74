//! What can end a run early, other than an error of the world's own.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub(super) enum AppError {
    #[error("{thread} panicked: {message}")]
    Panic {
        thread: &'static str,
        message: String,
    },
    #[error("cannot start {thread}, for lack of memory or of room for threads: {cause}")]
    Start {
        thread: &'static str,
        cause: io::Error,
    },
    #[error("{flag}: cannot write {}: {cause}; choose another path", path.display())]
    Unwritable {
        flag: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("{writer} would overwrite {}, the file of {flag}: choose another path", path.display())]
    Overwrites {
        writer: &'static str,
        flag: &'static str,
        path: PathBuf,
    },
    #[error("{flags}: {reason}")]
    Useless {
        flags: &'static str,
        reason: &'static str,
    },
    #[error(
        "{flag}: the game's input is declared for {players} players, so it cannot seat {seats}"
    )]
    TooFewPlayers {
        flag: &'static str,
        players: u32,
        seats: u32,
    },
    #[error("cannot carry the game over: {0}")]
    Reload(String),
    #[error("{0}")]
    Unsaved(String),
    #[error("--bot: this game has no bot; give it one with `App::bot`")]
    NoBot,
    #[error(
        "--trace: this program has set a `tracing` subscriber of its own, which gets the spans"
    )]
    Subscribed,
    #[cfg(not(feature = "audio"))]
    #[error("--wav: this build has no sound; turn on the `audio` feature of tnx")]
    CannotMix,
    #[error("cannot write to standard output: {0}")]
    Output(io::Error),
    #[cfg(not(feature = "net"))]
    #[error("this build cannot go online: turn on the `net` feature of tnx")]
    CannotConnect,
    #[cfg(not(feature = "render"))]
    #[error("--screenshot: this build cannot draw; turn on the `render` feature of tnx")]
    CannotDraw,
}

impl AppError {
    pub(super) fn unwritable(flag: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Unwritable {
            flag,
            path: path.to_owned(),
            cause,
        }
    }
}

impl From<AppError> for tnx_core::Error {
    fn from(error: AppError) -> Self {
        Self::Other(Box::new(error))
    }
}
