//! The settings of QUIC and TLS.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::{
    ClientConfig, EndpointConfig, RandomConnectionIdGenerator, ServerConfig, TimeSource,
    TransportConfig, VarInt,
};
use rustls::client::danger::ServerCertVerifier;

use super::congestion::DelayControlFactory;
use crate::datagram::MAX_DATAGRAM_BYTES;
use crate::error::{Result, TransportError};
use crate::trust::{Identity, provider};

const PROTOCOL: &[u8] = b"tnx/1";
const IDLE_TIMEOUT_MS: u32 = 5000;
const KEEP_ALIVE: Duration = Duration::from_millis(500);
/// Enough to follow a client whose address changes. A client has one connection, and needs none.
const SERVER_ID_BYTES: usize = 4;
const CLIENT_WINDOW: u32 = 6 << 20;
const SERVER_WINDOW: u32 = 256 << 10;

/// The caller's time, in which retry tokens expire.
#[derive(Default)]
pub(super) struct TokenClock(AtomicU64);

impl TokenClock {
    pub fn set(&self, now: Duration) {
        self.0.store(now.as_secs(), Ordering::Relaxed);
    }
}

impl TimeSource for TokenClock {
    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(self.0.load(Ordering::Relaxed))
    }
}

pub(super) fn endpoint(server: Option<ServerConfig>, seed: Option<u64>) -> quinn_proto::Endpoint {
    let id_bytes = if server.is_some() { SERVER_ID_BYTES } else { 0 };
    let mut config = EndpointConfig::default();
    config
        .cid_generator(move || Box::new(RandomConnectionIdGenerator::new(id_bytes)))
        // So that a first byte under 0x40 is never QUIC's, and a relay's packets can share the socket.
        .grease_quic_bit(false)
        .max_udp_payload_size(MAX_DATAGRAM_BYTES as u16)
        .expect("QUIC allows 1,200 bytes");
    let seed = seed.map(|seed| std::array::from_fn(|at| seed.to_le_bytes()[at % 8]));
    quinn_proto::Endpoint::new(Arc::new(config), server.map(Arc::new), false, seed)
}

pub(super) fn server(identity: &Identity, clock: Arc<TokenClock>) -> Result<ServerConfig> {
    let mut tls = identity.tls()?;
    tls.alpn_protocols = vec![PROTOCOL.to_vec()];
    tls.send_tls13_tickets = 0;
    let tls = QuicServerConfig::try_from(tls).map_err(invalid)?;
    let mut config = ServerConfig::with_crypto(Arc::new(tls));
    config
        .transport_config(transport(SERVER_WINDOW))
        .time_source(clock);
    Ok(config)
}

pub(super) fn client(verifier: Arc<dyn ServerCertVerifier>) -> Result<ClientConfig> {
    let mut tls = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(invalid)?
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    tls.alpn_protocols = vec![PROTOCOL.to_vec()];
    tls.resumption = rustls::client::Resumption::disabled();
    let tls = QuicClientConfig::try_from(tls).map_err(invalid)?;
    let mut config = ClientConfig::new(Arc::new(tls));
    config.transport_config(transport(CLIENT_WINDOW));
    Ok(config)
}

fn transport(stream_window: u32) -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(0u32.into())
        .max_concurrent_uni_streams(2u32.into())
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .initial_rtt(Duration::from_millis(100))
        // Loss is judged by time alone: in a transfer, a little reordering spans many packets.
        .packet_threshold(u32::MAX)
        .time_threshold(1.25)
        .mtu_discovery_config(None)
        .stream_receive_window(stream_window.into())
        // Wider than one stream's window, so that bulk data leaves room for the other stream.
        .send_window(u64::from(CLIENT_WINDOW) + (1 << 20))
        .datagram_send_buffer_size(crate::channel::UNRELIABLE_QUEUE_BYTES + 2048)
        .datagram_receive_buffer_size(Some(16 << 10))
        .congestion_controller_factory(Arc::new(DelayControlFactory));
    Arc::new(config)
}

fn invalid(error: impl std::fmt::Display) -> TransportError {
    TransportError::Invalid(format!("cannot set up TLS: {error}"))
}
