//! The flags of a networked run. They parse in every build, so that one without the netcode can say
//! what it lacks.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

/// How a game goes online: part of [`RunFlags`](crate::RunFlags).
#[derive(Args, Clone, Default, derive_more::Debug)]
// It leaves out the secrets.
#[debug("NetFlags {{ serve: {serve:?}, host: {host:?}, join: {join:?}, .. }}")]
#[command(about = None, long_about = None, next_help_heading = "Network")]
#[command(group(ArgGroup::new("tnx_online").args(["serve", "host", "join"]).conflicts_with("replay")))]
#[group(skip)]
#[non_exhaustive]
pub struct NetFlags {
    /// Be a dedicated server, with no window, on an address such as 0.0.0.0:7777
    #[arg(long, value_name = "ADDR")]
    pub serve: Option<String>,
    /// Be a server on this address, and play too
    #[arg(long, value_name = "ADDR")]
    pub host: Option<String>,
    /// Play on the server at this address, or with this code
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["sync_test", "load"])]
    pub join: Option<String>,
    /// The tnx-relay that gives a host its code, and finds the host of one
    #[arg(long, value_name = "ADDR")]
    pub relay: Option<String>,
    /// Make the network worse, as in rtt=100,jitter=10,loss=5
    #[arg(long, value_name = "SETTINGS", requires = "tnx_online")]
    pub link: Option<String>,
    /// Your name, for the other players
    #[arg(long, value_name = "TEXT")]
    pub player_name: Option<String>,
    /// Players that this machine brings, up to 4; online, 0 only watches
    #[arg(long, value_name = "N", conflicts_with = "serve", value_parser = clap::value_parser!(u8).range(0..=4))]
    pub seats: Option<u8>,
    /// Ticks between your press and its effect, up to 128; more means shorter rollbacks
    #[arg(long, value_name = "TICKS", requires = "join", value_parser = clap::value_parser!(u64).range(0..=128))]
    pub input_delay: Option<u64>,
    /// Never guess: the input delay follows the ping instead
    #[arg(long, requires = "join")]
    pub lockstep: bool,
    /// The password that the server requires; TNX_PASSWORD sets it too
    #[arg(long, value_name = "TEXT", requires = "tnx_online", conflicts_with_all = ["token", "token_key"])]
    pub password: Option<String>,
    /// A signed join token; TNX_TOKEN sets it too
    #[arg(long, value_name = "TEXT", requires = "join")]
    pub token: Option<String>,
    /// Let in only clients with a token signed with the key in this file
    #[arg(
        long,
        value_name = "FILE",
        requires = "tnx_online",
        conflicts_with = "join"
    )]
    pub token_key: Option<PathBuf>,
    /// The server's certificate and key as PEM; the file is made if it is missing
    #[arg(
        long,
        value_name = "FILE",
        requires = "tnx_online",
        conflicts_with = "join"
    )]
    pub identity: Option<PathBuf>,
    /// Trust only the server with this fingerprint
    #[arg(
        long,
        value_name = "HEX",
        requires = "join",
        conflicts_with = "authority"
    )]
    pub pin: Option<String>,
    /// Trust a server whose certificate an authority in this PEM file has signed
    #[arg(long, value_name = "FILE", requires = "join")]
    pub authority: Option<PathBuf>,
    /// How long a server waits for its players to leave after SIGTERM or Ctrl-Break: by default 25
    #[arg(long, value_name = "SECONDS", requires = "serve")]
    pub drain: Option<u32>,
    #[arg(skip)]
    pub(super) ends_with_host: bool,
}

impl NetFlags {
    pub(super) fn is_online(&self) -> bool {
        self.serve.is_some() || self.host.is_some() || self.join.is_some()
    }
}
