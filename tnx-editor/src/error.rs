//! Why an edit was not made.

use std::io;
use std::path::PathBuf;

/// The result of a call on an [`Editor`](crate::Editor).
pub type Result<T = ()> = std::result::Result<T, EditError>;

/// After any of these, the scene and its file are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The scene would have a mistake, or the edit makes no sense.
    #[error("{0}")]
    Refused(String),
    /// A file has a mistake.
    #[error(transparent)]
    Scene(#[from] tnx_core::Error),
    /// A file cannot be read or written.
    #[error("cannot {verb} {}: {cause}", path.display())]
    File {
        /// What was tried.
        verb: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl From<EditError> for tnx_core::Error {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Scene(error) => error,
            other => Self::other(other),
        }
    }
}

pub(crate) fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(EditError::Refused(cause.into()))
}
