//! What the flags or a menu ask for, checked before anything runs. Making one may wait for a name to be looked up.

use std::fmt::Display;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use tnx_net::link::LinkSettings;
use tnx_net::node::{NodeSettings, Target};
use tnx_net::relay::{self, RelayAddress};
use tnx_net::session::{ClientSettings, ServerSettings};
use tnx_net::trust::{Admission, Code, Credential, Identity, ServerCheck, TokenKey};
use tnx_net::udp::Socket;

use super::error::PlanError;
use crate::app::flags::RunFlags;
use crate::session::Session;

/// Within the 30 seconds that Kubernetes allows by default.
const DRAIN_SECONDS: u32 = 25;

type Planned<T> = Result<T, PlanError>;

pub(super) enum Part {
    Serve {
        settings: ServerSettings,
        drain: Duration,
    },
    Join {
        host: Target,
        settings: ClientSettings,
    },
}

pub(super) struct Plan {
    pub part: Part,
    pub own: NodeSettings,
    pub socket: Socket,
    /// Why the game's relay is of no use to it.
    pub relay_error: Option<String>,
}

/// Puts the flag's name before its failure.
fn blame<T>(flag: &'static str, outcome: Result<T, impl Display>) -> Planned<T> {
    outcome.map_err(|cause| PlanError {
        flag,
        cause: cause.to_string(),
    })
}

/// IPv4 comes first, so that `localhost` means the same to a server and to its clients.
fn resolve(text: &str, default_port: u16) -> Result<SocketAddr, String> {
    let host = text.trim_matches(['[', ']']);
    // The system would take a lone number for an address, though a port is surely meant.
    let is_name = !text.contains(':') && !text.chars().all(|it| it.is_ascii_digit() || it == '.');
    let found = match is_name || host.parse::<IpAddr>().is_ok() {
        true => (host, default_port).to_socket_addrs(),
        false => text.to_socket_addrs(),
    };
    let first = found.and_then(|found| {
        found
            .min_by_key(SocketAddr::is_ipv6)
            .ok_or(ErrorKind::NotFound.into())
    });
    first.map_err(|cause| {
        format!("{text:?} is no address ({cause}): give a host and a port, as in 127.0.0.1:7777")
    })
}

/// A secret from its flag, or else from the environment, where other users cannot list it.
fn secret(flag: &'static str, given: &Option<String>, variable: &str) -> Planned<Option<String>> {
    let secret =
        (given.clone()).or_else(|| std::env::var(variable).ok().filter(|text| !text.is_empty()));
    match secret {
        Some(text) if !(1..=Credential::MAX_BYTES).contains(&text.len()) => blame(
            flag,
            Err(format!("it must have 1 to {} bytes", Credential::MAX_BYTES)),
        ),
        secret => Ok(secret),
    }
}

impl Plan {
    pub fn of(flags: &RunFlags) -> Planned<Self> {
        let net = &flags.net;
        let link = blame(
            "--link",
            net.link
                .as_deref()
                .map(str::parse::<LinkSettings>)
                .transpose(),
        )?;
        let identity =
            (net.identity.as_ref()).map_or_else(Identity::generate, Identity::load_or_generate);
        let identity = blame("--identity", identity)?;
        let (part, mut socket, relay) = match (&net.join, &net.serve, &net.host) {
            (Some(host), ..) => to_join(flags, host)?,
            (_, Some(address), _) => to_serve(flags, "--serve", address, 0)?,
            (.., address) => to_serve(
                flags,
                "--host",
                address.as_deref().unwrap_or(""),
                net.seats.unwrap_or(1),
            )?,
        };
        if let Part::Serve { .. } = part {
            tracing::info!(
                "serving on {}, with the fingerprint {}",
                socket.local_addr(),
                identity.fingerprint()
            );
        }
        if let Some(link) = link {
            socket = socket.with_link(link, flags.seed.unwrap_or(0));
        }
        let relay = relay.or_else(|| Some(resolve(net.relay.as_ref()?, relay::DEFAULT_PORT)));
        let relay = relay.map(|relay| {
            let remote = relay?;
            let local = socket.address_toward(remote);
            let local = local.ok_or_else(|| {
                format!(
                    "{} has no way to the relay at {remote}",
                    socket.local_addr()
                )
            })?;
            Ok(RelayAddress {
                remote,
                local: Some(local),
            })
        });
        Ok(Self {
            part,
            relay_error: relay.clone().and_then(Result::err),
            own: NodeSettings {
                identity,
                relay: relay.and_then(Result::ok),
                seed: None,
            },
            socket,
        })
    }

    /// The players on this machine, if it serves.
    pub fn own_players(&self) -> Option<&[u32]> {
        match &self.part {
            Part::Serve { settings, .. } => Some(&settings.players),
            Part::Join { .. } => None,
        }
    }
}

/// A part, its socket, and the relay if that has been looked up already.
type Opened = (Part, Socket, Option<Result<SocketAddr, String>>);

fn to_serve(flags: &RunFlags, flag: &'static str, address: &str, seats: u8) -> Planned<Opened> {
    let net = &flags.net;
    let admission = match (
        &net.token_key,
        secret("--password", &net.password, "TNX_PASSWORD")?,
    ) {
        (Some(path), _) => Admission::Token(blame("--token-key", TokenKey::from_file(path))?),
        (None, Some(password)) => Admission::Password(password),
        (None, None) => Admission::Open,
    };
    let socket = blame(
        flag,
        Socket::bind(blame(flag, resolve(address, Session::DEFAULT_PORT))?),
    )?;
    let default_name = if seats == 0 { "Server" } else { "Host" };
    let settings = ServerSettings {
        admission,
        players: (0..seats.into()).collect(),
        name: net
            .player_name
            .as_deref()
            .unwrap_or(default_name)
            .to_owned(),
        migrates: net.serve.is_none() && !net.ends_with_host,
        ..ServerSettings::default()
    };
    let drain = Duration::from_secs(net.drain.unwrap_or(DRAIN_SECONDS).into());
    Ok((Part::Serve { settings, drain }, socket, None))
}

fn to_join(flags: &RunFlags, text: &str) -> Planned<Opened> {
    let net = &flags.net;
    let (host, first_hop, relay) = match (text.parse::<Code>(), &net.relay) {
        (Ok(code), Some(relay)) => {
            let relay = blame("--relay", resolve(relay, relay::DEFAULT_PORT))?;
            (Target::Code(code), relay, Some(Ok(relay)))
        }
        (code, _) => {
            let address = resolve(text, Session::DEFAULT_PORT);
            let address = address.map_err(|cause| match code {
                Ok(_) => "a code needs a relay, and this game names none".to_owned(),
                Err(shape) if net.relay.is_some() && !text.contains(['.', ':']) => {
                    format!("{text:?} is no host's name, and {shape}")
                }
                Err(_) => cause,
            });
            let address = blame("--join", address)?;
            (Target::Address(address, check(flags, text)?), address, None)
        }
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
    Ok((
        Part::Join { host, settings },
        blame("--join", Socket::bind_for(first_hop))?,
        relay,
    ))
}

fn check(flags: &RunFlags, address: &str) -> Planned<ServerCheck> {
    match (&flags.net.pin, &flags.net.authority) {
        (Some(pin), _) => blame("--pin", pin.parse()).map(ServerCheck::pinned),
        (None, Some(path)) => {
            let host = address.rsplit_once(':').map_or(address, |(host, _)| host);
            blame(
                "--authority",
                ServerCheck::authority_file(path, host.trim_matches(['[', ']'])),
            )
        }
        (None, None) => Ok(ServerCheck::local_network()),
    }
}
