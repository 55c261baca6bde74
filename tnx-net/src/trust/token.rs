use std::path::Path;

use ring::hmac;

use super::files::{in_file, read_file};
use super::refusal::Refusal;
use crate::error::{Result, invalid};

const MIN_KEY_BYTES: usize = 16;
const MAX_SUBJECT_BYTES: usize = 256;
const PREFIX: &str = "tnx1.";

/// The secret that a matchmaker signs join tokens with, and that a server checks them with.
///
/// A token is the text `tnx1.EXPIRY.SUBJECT.SIGNATURE`. The expiry is in seconds since 1970, and
/// the signature is the HMAC-SHA256, in hex, of all that comes before the last dot.
#[derive(Clone, derive_more::Debug)]
#[debug("TokenKey(..)")]
pub struct TokenKey(hmac::Key);

impl TokenKey {
    /// A key from a random secret of at least 16 bytes.
    pub fn new(secret: &[u8]) -> Result<Self> {
        if secret.len() < MIN_KEY_BYTES {
            let len = secret.len();
            return Err(invalid(format!(
                "a token key needs {MIN_KEY_BYTES} bytes, and this has {len}"
            )));
        }
        Ok(Self(hmac::Key::new(hmac::HMAC_SHA256, secret)))
    }

    /// A key from a file's contents, less any white space at its ends.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(read_file(path)?.trim_ascii()).map_err(in_file(path))
    }

    /// A token that admits its bearer until `expires`, in seconds since 1970. The subject says
    /// who that is, in 1 to 256 bytes.
    pub fn issue(&self, subject: &str, expires: u64) -> Result<String> {
        if !(1..=MAX_SUBJECT_BYTES).contains(&subject.len()) {
            return Err(invalid(format!(
                "a token's subject has 1 to {MAX_SUBJECT_BYTES} bytes"
            )));
        }
        let claim = format!("{PREFIX}{expires}.{subject}");
        let signature = hex::encode(hmac::sign(&self.0, claim.as_bytes()));
        Ok(format!("{claim}.{signature}"))
    }

    /// The subject of a token that is good at `unix_time`.
    pub(super) fn verify(&self, token: &str, unix_time: u64) -> Result<String, Refusal> {
        let (expires, subject) = self.open(token).ok_or(Refusal::InvalidToken)?;
        if unix_time >= expires {
            return Err(Refusal::ExpiredToken);
        }
        Ok(subject.to_owned())
    }

    fn open<'a>(&self, token: &'a str) -> Option<(u64, &'a str)> {
        let (claim, signature) = token.rsplit_once('.')?;
        hmac::verify(&self.0, claim.as_bytes(), &hex::decode(signature).ok()?).ok()?;
        let (expires, subject) = claim.strip_prefix(PREFIX)?.split_once('.')?;
        (1..=MAX_SUBJECT_BYTES)
            .contains(&subject.len())
            .then_some((expires.parse().ok()?, subject))
    }
}
