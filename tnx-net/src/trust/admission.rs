use std::fmt;
use std::time::SystemTime;

use tnx_core::varint;

use super::crypto::secrets_match;
use super::refusal::Refusal;
use super::token::TokenKey;
use crate::channel::Malformed;
use crate::channel::wire::{take_bytes, take_number};

/// Who may join a server.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Admission {
    /// Anyone.
    #[default]
    Open,
    /// Those who know this password.
    Password(String),
    /// Those with a token that was signed with this key, and has not expired.
    Token(TokenKey),
}

/// What a client shows in order to join.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Credential {
    /// Nothing.
    #[default]
    None,
    /// A password.
    Password(String),
    /// A token from [`TokenKey::issue`].
    Token(String),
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

    /// Appends its bytes.
    #[doc(hidden)]
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        let (kind, text) = match self {
            Self::None => (0, ""),
            Self::Password(text) => (1, text.as_str()),
            Self::Token(text) => (2, text.as_str()),
        };
        bytes.push(kind);
        varint::put_bytes(text.as_bytes(), bytes);
    }

    /// Takes one from the start of `bytes`.
    #[doc(hidden)]
    pub fn decode(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let kind = take_number::<u64>(bytes)?;
        let text = take_bytes(bytes)?;
        if text.len() > Self::MAX_BYTES {
            return Err(Malformed("a password or token has at most 512 bytes"));
        }
        let text = str::from_utf8(text).map_err(|_| Malformed("a credential is not UTF-8"))?;
        match (kind, text) {
            (0, "") => Ok(Self::None),
            (1, _) => Ok(Self::Password(text.to_owned())),
            (2, _) => Ok(Self::Token(text.to_owned())),
            _ => Err(Malformed("a credential's kind is unknown")),
        }
    }
}

impl fmt::Debug for Admission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "Open",
            Self::Password(_) => "Password(..)",
            Self::Token(_) => "Token(..)",
        })
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "None",
            Self::Password(_) => "Password(..)",
            Self::Token(_) => "Token(..)",
        })
    }
}
