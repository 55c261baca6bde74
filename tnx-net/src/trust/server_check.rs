use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::code::Code;
use super::crypto::provider;
use super::files::{in_file, read_file};
use super::identity::{Fingerprint, read_certificates};
use super::text::printable;
use crate::datagram::is_local;
use crate::error::{Result, TransportError, invalid};

/// How a client makes sure of its server, before it sends a password or anything else.
#[derive(Clone, Debug)]
pub struct ServerCheck(Method);

/// What a first-use check says of a second certificate.
pub(crate) const NEW_IDENTITY: &str = "it is not the server that was met before";

type Pin = Arc<OnceLock<Fingerprint>>;

#[derive(Clone, Debug)]
enum Method {
    FirstUse(Arc<Mutex<BTreeMap<SocketAddr, Pin>>>),
    Pinned(Fingerprint),
    Code(Code),
    Authority(Arc<WebPkiServerVerifier>, String),
}

impl ServerCheck {
    /// The default. It trusts the first server that it meets at a loopback, private or link-local
    /// address, and from then on it and its clones accept only that one there. It refuses every
    /// other address.
    ///
    /// Someone on the same network could pose as the server on that first meeting.
    pub fn local_network() -> Self {
        Self(Method::FirstUse(Arc::default()))
    }

    /// Accepts only the server with this certificate, whatever its name and dates.
    pub fn pinned(fingerprint: Fingerprint) -> Self {
        Self(Method::Pinned(fingerprint))
    }

    /// Accepts only a server whose certificate has this code.
    pub fn code(code: Code) -> Self {
        Self(Method::Code(code))
    }

    /// Accepts a current certificate for `server_name`, signed by one of the authorities in `pem`.
    pub fn authority(pem: &[u8], server_name: &str) -> Result<Self> {
        if ServerName::try_from(server_name).is_err() {
            return Err(invalid(format!(
                "`{}` is not a host name",
                printable(server_name)
            )));
        }
        let mut roots = RootCertStore::empty();
        let (usable, _) = roots.add_parsable_certificates(read_certificates(pem)?);
        if usable == 0 {
            return Err(invalid("no certificate can serve as an authority"));
        }
        let verifier = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider());
        Ok(Self(Method::Authority(
            verifier.build().map_err(invalid)?,
            server_name.to_owned(),
        )))
    }

    /// As [`authority`](Self::authority), from a file of at most 1 MiB.
    pub fn authority_file(path: impl AsRef<Path>, server_name: &str) -> Result<Self> {
        let path = path.as_ref();
        Self::authority(&read_file(path)?, server_name).map_err(in_file(path))
    }

    /// Lets [`local_network`](Self::local_network) trust the next server that it meets.
    pub fn forget(&self) {
        if let Method::FirstUse(met) = &self.0 {
            met.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
    }

    /// The verifier for one connection, and the name to ask for.
    pub(crate) fn verifier(
        &self,
        server: SocketAddr,
    ) -> Result<(Arc<dyn ServerCertVerifier>, String)> {
        let pin = match &self.0 {
            Method::Authority(verifier, name) => return Ok((verifier.clone(), name.clone())),
            Method::Pinned(fingerprint) => Arc::new(OnceLock::from(*fingerprint)),
            Method::Code(_) => Pin::default(),
            // QUIC refuses an unspecified address itself, with a better reason.
            Method::FirstUse(_) if !is_local(server.ip()) && !server.ip().is_unspecified() => {
                return Err(TransportError::PublicAddress(server));
            }
            Method::FirstUse(met) => {
                let mut met = met.lock().unwrap_or_else(PoisonError::into_inner);
                met.entry(server).or_default().clone()
            }
        };
        let algorithms = provider().signature_verification_algorithms;
        Ok((
            Arc::new(PinVerifier {
                pin,
                method: self.0.clone(),
                algorithms,
            }),
            "tnx".to_owned(),
        ))
    }
}

impl Default for ServerCheck {
    fn default() -> Self {
        Self::local_network()
    }
}

#[derive(Debug)]
struct PinVerifier {
    pin: Pin,
    method: Method,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for PinVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let found = Fingerprint::of(certificate);
        let expected = *self.pin.get_or_init(|| found);
        let refusal = match self.method {
            Method::Code(code) if Code::of(found) != code => {
                "it is not the host of this code".to_owned()
            }
            _ if found == expected => return Ok(ServerCertVerified::assertion()),
            Method::FirstUse(_) => NEW_IDENTITY.to_owned(),
            _ => format!("its fingerprint is {found}, and {expected} was expected"),
        };
        Err(rustls::Error::General(refusal))
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer<'_>,
        _signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::Error::General("QUIC needs TLS 1.3".to_owned()))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
