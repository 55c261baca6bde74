//! What the network flags ask for, checked before anything runs.

use std::io::ErrorKind;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use tnx_core::Result;
use tnx_net::TransportError;
use tnx_net::link::LinkSettings;
use tnx_net::session::{ClientSettings, ServerSettings};
use tnx_net::trust::{Admission, Credential, Identity, ServerCheck, TokenKey};
use tnx_net::udp::Socket;

use super::error::OnlineError;
use crate::app::flags::RunFlags;

/// Within the 30 seconds that Kubernetes allows by default.
const DRAIN_SECONDS: u32 = 25;

pub(super) enum Plan {
    Serve {
        identity: Identity,
        settings: ServerSettings,
        drain: Duration,
    },
    Join {
        address: SocketAddr,
        check: ServerCheck,
        settings: ClientSettings,
    },
}

/// Puts the flag's name before its failure.
fn blame<T>(flag: &'static str, outcome: Result<T, TransportError>) -> Result<T> {
    outcome.map_err(|cause| OnlineError::Flag(flag, cause).into())
}

/// IPv4 comes first, so that `localhost` means the same to a server and to its clients.
fn resolve(flag: &'static str, text: &str) -> Result<SocketAddr> {
    let first = text.to_socket_addrs().and_then(|found| {
        (found.min_by_key(SocketAddr::is_ipv6)).ok_or(ErrorKind::NotFound.into())
    });
    first.map_err(|cause| OnlineError::NoAddress(flag, text.to_owned(), cause).into())
}

/// A secret from its flag, or else from the environment, where other users cannot list it.
fn secret(flag: &'static str, given: &Option<String>, variable: &str) -> Result<Option<String>> {
    let secret =
        (given.clone()).or_else(|| std::env::var(variable).ok().filter(|text| !text.is_empty()));
    match secret {
        Some(text) if !(1..=Credential::MAX_BYTES).contains(&text.len()) => {
            Err(OnlineError::SecretLength(flag).into())
        }
        secret => Ok(secret),
    }
}

impl Plan {
    pub fn of(flags: &RunFlags) -> Result<(Self, Socket)> {
        let link = flags.net.link.as_deref().map(str::parse::<LinkSettings>);
        let link = blame("--link", link.transpose())?;
        let (plan, socket) = match (&flags.net.join, &flags.net.serve, &flags.net.host) {
            (Some(address), ..) => Self::to_join(flags, address)?,
            (_, Some(address), _) => Self::to_serve(flags, "--serve", address, 0)?,
            (.., address) => {
                let seats = flags.net.seats.unwrap_or(1);
                Self::to_serve(flags, "--host", address.as_deref().unwrap_or(""), seats)?
            }
        };
        Ok(match link {
            Some(link) => (plan, socket.with_link(link, flags.seed.unwrap_or(0))),
            None => (plan, socket),
        })
    }

    fn to_serve(
        flags: &RunFlags,
        flag: &'static str,
        address: &str,
        seats: u8,
    ) -> Result<(Self, Socket)> {
        let net = &flags.net;
        let admission = match (
            &net.token_key,
            secret("--password", &net.password, "TNX_PASSWORD")?,
        ) {
            (Some(path), _) => Admission::Token(blame("--token-key", TokenKey::from_file(path))?),
            (None, Some(password)) => Admission::Password(password),
            (None, None) => Admission::Open,
        };
        let identity =
            (net.identity.as_ref()).map_or_else(Identity::generate, Identity::load_or_generate);
        let identity = blame("--identity", identity)?;
        let socket = blame(flag, Socket::bind(resolve(flag, address)?))?;
        tracing::info!(
            "serving on {}, with the fingerprint {}",
            socket.local_addr(),
            identity.fingerprint()
        );
        let default_name = if seats == 0 { "Server" } else { "Host" };
        let settings = ServerSettings {
            admission,
            players: (0..seats.into()).collect(),
            name: net
                .player_name
                .as_deref()
                .unwrap_or(default_name)
                .to_owned(),
            ..ServerSettings::default()
        };
        let drain = Duration::from_secs(net.drain.unwrap_or(DRAIN_SECONDS).into());
        let plan = Self::Serve {
            identity,
            settings,
            drain,
        };
        Ok((plan, socket))
    }

    fn to_join(flags: &RunFlags, text: &str) -> Result<(Self, Socket)> {
        let net = &flags.net;
        let address = resolve("--join", text)?;
        let check = match (&net.pin, &net.authority) {
            (Some(pin), _) => ServerCheck::pinned(blame("--pin", pin.parse())?),
            (None, Some(path)) => {
                let host = text.rsplit_once(':').map_or(text, |(host, _)| host);
                blame(
                    "--authority",
                    ServerCheck::authority_file(path, host.trim_matches(['[', ']'])),
                )?
            }
            (None, None) => ServerCheck::local_network(),
        };
        let token = secret("--token", &net.token, "TNX_TOKEN")?.filter(|_| net.password.is_none());
        let password = secret("--password", &net.password, "TNX_PASSWORD")?;
        let credential = token
            .map(Credential::Token)
            .or(password.map(Credential::Password));
        let settings = ClientSettings {
            name: net.player_name.clone().unwrap_or_default(),
            seats: net.seats.unwrap_or(1),
            credential: credential.unwrap_or(Credential::None),
            input_delay: net.input_delay.unwrap_or(0),
            lockstep: net.lockstep,
            last_tick: flags.ticks,
            record: flags.record.clone(),
        };
        let socket = blame("--join", Socket::bind_for(address))?;
        let plan = Self::Join {
            address,
            check,
            settings,
        };
        Ok((plan, socket))
    }
}
