use std::io::Write;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use hex::FromHex;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_derive::{Deserialize, Serialize};

use super::crypto::{digest, provider};
use super::files::{file_error, in_file, read_file};
use crate::error::{Result, TransportError, invalid};

/// The SHA-256 of a server's certificate. As text it is 64 hex digits; colons are ignored.
#[derive(
    Clone, Copy, PartialEq, Eq, Serialize, Deserialize, derive_more::Debug, derive_more::Display,
)]
#[debug("{self}")]
#[display("{}", hex::encode(_0))]
pub struct Fingerprint(pub(super) [u8; 32]);

impl Fingerprint {
    pub(super) fn of(certificate: &[u8]) -> Self {
        Self(digest(certificate))
    }
}

impl FromStr for Fingerprint {
    type Err = TransportError;

    fn from_str(text: &str) -> Result<Self> {
        let bytes = FromHex::from_hex(text.trim().replace(':', ""));
        bytes
            .map(Self)
            .map_err(|_| invalid("a fingerprint is 64 hex digits"))
    }
}

/// A server's certificate and private key.
#[derive(Clone, derive_more::Debug)]
#[debug("Identity({})", self.fingerprint())]
pub struct Identity {
    /// Never empty. The server's own certificate is first.
    chain: Vec<CertificateDer<'static>>,
    key: Arc<PrivateKeyDer<'static>>,
}

impl Identity {
    /// A new self-signed identity.
    pub fn generate() -> Result<Self> {
        let pem = generate_pem()?;
        Self::from_pem(pem.as_bytes(), pem.as_bytes())
    }

    /// Reads a certificate chain, the server's own first, and its key.
    pub fn from_pem(certificates: &[u8], key: &[u8]) -> Result<Self> {
        Self::new(read_certificates(certificates)?, read_key(key)?)
    }

    /// As [`from_pem`](Self::from_pem), from files of at most 1 MiB. They may be the same file.
    pub fn from_pem_files(certificates: impl AsRef<Path>, key: impl AsRef<Path>) -> Result<Self> {
        let certificates = certificates.as_ref();
        let key = key.as_ref();
        Self::new(
            read_certificates(&read_file(certificates)?).map_err(in_file(certificates))?,
            read_key(&read_file(key)?).map_err(in_file(key))?,
        )
    }

    /// Reads a file that holds both certificate and key, so that the fingerprint outlasts a
    /// restart. If there is no such file, it is made first, on Unix for its owner's eyes only.
    pub fn load_or_generate(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.exists() {
            let pem = generate_pem()?;
            // The file appears whole or not at all, and of two servers that race, one wins.
            let folder = path
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty());
            let mut file = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))
                .map_err(file_error(path))?;
            file.write_all(pem.as_bytes())
                .and_then(|()| file.as_file().sync_all())
                .map_err(file_error(path))?;
            if let Err(failure) = file.persist_noclobber(path)
                && !path.exists()
            {
                return Err(file_error(path)(failure.error));
            }
        }
        Self::from_pem_files(path, path)
    }

    /// What a client can pin.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.chain[0])
    }

    /// What only its owner knows, by which a relay tells that a host has returned.
    pub(crate) fn tag(&self) -> [u8; 8] {
        digest(&[b"tnx relay tag", self.key.secret_der()].concat())
    }

    fn new(chain: Vec<CertificateDer<'static>>, key: PrivateKeyDer<'static>) -> Result<Self> {
        let key = Arc::new(key);
        let identity = Self { chain, key };
        identity.tls()?;
        Ok(identity)
    }

    pub(crate) fn tls(&self) -> Result<rustls::ServerConfig> {
        rustls::ServerConfig::builder_with_provider(provider())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(invalid)?
            .with_no_client_auth()
            .with_single_cert(self.chain.clone(), self.key.clone_key())
            .map_err(|error| {
                invalid(format!(
                    "the key and certificate cannot be used together: {error}"
                ))
            })
    }
}

/// Ed25519 and a fixed serial number give every handshake the same length, which keeps
/// simulated matches repeatable.
fn generate_pem() -> Result<String> {
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519).map_err(invalid)?;
    let mut params = rcgen::CertificateParams::new(["tnx".to_owned()]).map_err(invalid)?;
    params.serial_number = Some(1u64.into());
    Ok(params.self_signed(&key).map_err(invalid)?.pem() + &key.serialize_pem())
}

pub(super) fn read_certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>() {
        Ok(chain) if chain.is_empty() => Err(invalid("there is no PEM certificate")),
        Ok(chain) => Ok(chain),
        Err(error) => Err(invalid(format!("a PEM certificate is broken: {error}"))),
    }
}

fn read_key(pem: &[u8]) -> Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(pem).map_err(|_| invalid("there is no readable PEM private key"))
}
