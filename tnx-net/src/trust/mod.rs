//! Who a server is, and who may join it.

mod admission;
mod identity;
mod server_check;
mod text;
mod token;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};

#[doc(hidden)]
pub use admission::{Admission, Credential, Refusal};
pub use identity::{Fingerprint, Identity};
#[doc(hidden)]
pub(crate) use server_check::NEW_IDENTITY;
pub use server_check::ServerCheck;
pub use text::printable;
pub use token::TokenKey;

use crate::transport::{Result, TransportError};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// Sixteen bytes that nobody can guess.
///
/// # Panics
/// If the system has no source of randomness.
#[doc(hidden)]
pub fn random_secret() -> [u8; 16] {
    let mut secret = [0; 16];
    SystemRandom::new()
        .fill(&mut secret)
        .expect("the system gives no random numbers");
    secret
}

/// Compares secrets in a time that does not tell where they differ.
#[doc(hidden)]
pub fn secrets_match(a: &[u8], b: &[u8]) -> bool {
    let key = hmac::Key::new(hmac::HMAC_SHA256, b"tnx compares secrets");
    hmac::verify(&key, a, hmac::sign(&key, b).as_ref()).is_ok()
}

// ring has no post-quantum key exchange, which rustls warns of, but it builds without CMake.
#[allow(deprecated)]
pub(crate) fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn file_error(path: &Path) -> impl FnOnce(std::io::Error) -> TransportError {
    move |source| TransportError::File {
        path: path.to_owned(),
        source,
    }
}

/// Says which file an error is about.
fn in_file(path: &Path) -> impl FnOnce(TransportError) -> TransportError {
    move |error| TransportError::Invalid(format!("{}: {error}", path.display()))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(file_error(path))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(in_file(path)(invalid(
            "a key or certificate file has at most 1 MiB",
        )));
    }
    Ok(bytes)
}

fn invalid(text: impl ToString) -> TransportError {
    TransportError::Invalid(text.to_string())
}
