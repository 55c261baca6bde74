use std::time::SystemTime;

use serde_derive::{Deserialize, Serialize};

use super::crypto::secrets_match;
use super::refusal::Refusal;
use super::token::TokenKey;

/// Who may join a server.
#[derive(Clone, Default, derive_more::Debug)]
#[non_exhaustive]
pub enum Admission {
    /// Anyone.
    #[default]
    Open,
    /// Those who know this password.
    Password(#[debug(skip)] String),
    /// Those with a token that was signed with this key, and has not expired.
    Token(#[debug(skip)] TokenKey),
}

/// What a client shows in order to join.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize, derive_more::Debug)]
#[non_exhaustive]
pub enum Credential {
    /// Nothing.
    #[default]
    None,
    /// A password.
    Password(#[debug(skip)] String),
    /// A token from [`TokenKey::issue`].
    Token(#[debug(skip)] String),
}

impl Admission {
    /// Admits or refuses a client, and gives the subject of its token, if one was needed.
    ///
    /// `unix_time` is in seconds since 1970; with `None`, the system's clock is read. The time
    /// that a check takes does not tell how near a guess was.
    pub fn check(
        &self,
        credential: &Credential,
        unix_time: Option<u64>,
    ) -> Result<Option<String>, Refusal> {
        match (self, credential) {
            (Self::Open, _) => Ok(None),
            (Self::Password(expected), Credential::Password(given)) => {
                let right = secrets_match(expected.as_bytes(), given.as_bytes());
                right.then_some(None).ok_or(Refusal::WrongPassword)
            }
            (Self::Password(_), _) => Err(Refusal::PasswordNeeded),
            (Self::Token(key), Credential::Token(token)) => key
                .verify(token, unix_time.unwrap_or_else(system_time))
                .map(Some),
            (Self::Token(_), _) => Err(Refusal::TokenNeeded),
        }
    }
}

/// With a clock set before 1970, every token counts as expired.
fn system_time() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(u64::MAX, |time| time.as_secs())
}

impl Credential {
    /// The most bytes in a password or a token.
    pub const MAX_BYTES: usize = 512;

    pub(crate) fn fits(&self) -> bool {
        match self {
            Self::None => true,
            Self::Password(text) | Self::Token(text) => text.len() <= Self::MAX_BYTES,
        }
    }
}
