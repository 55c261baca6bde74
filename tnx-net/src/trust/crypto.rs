//! Randomness, comparisons of secrets, and the algorithms of TLS.

use std::sync::Arc;

use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};

/// Sixteen bytes that nobody can guess.
///
/// # Panics
/// If the system has no source of randomness.
pub fn random_secret() -> [u8; 16] {
    let mut secret = [0; 16];
    SystemRandom::new()
        .fill(&mut secret)
        .expect("the system gives no random numbers");
    secret
}

/// Compares secrets in a time that does not tell where they differ.
pub fn secrets_match(a: &[u8], b: &[u8]) -> bool {
    let key = hmac::Key::new(hmac::HMAC_SHA256, b"tnx compares secrets");
    hmac::verify(&key, a, hmac::sign(&key, b).as_ref()).is_ok()
}

/// The start of the SHA-256 of `bytes`, which stands for a secret without giving it away.
pub(crate) fn digest<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let hash = ring::digest::digest(&ring::digest::SHA256, bytes);
    std::array::from_fn(|at| hash.as_ref()[at])
}

// ring has no post-quantum key exchange, which rustls warns of, but it builds without CMake.
#[allow(deprecated)]
pub(crate) fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
