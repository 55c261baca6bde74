//! A server's state, and its connections to clients. The other files add the steps of a tick.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use smart_default::SmartDefault;
use tnx_core::netcode::{Order, Run};

use super::log::Log;
use super::peer::Peer;
use crate::peer_id::PeerId;

use crate::session::build::Build;
use crate::session::loopback::Loopback;
use crate::session::mail::Mail;
use crate::session::messages::{Chat, Claim, Succession};
use crate::session::protocol::code;
use crate::transport::Endpoint;
use crate::trust::Admission;

/// How a [`Server`] treats those who come.
#[derive(Clone, Debug, SmartDefault)]
pub struct ServerSettings {
    /// Who is let in.
    pub admission: Admission,
    /// The most connections without a player.
    #[default(32)]
    pub max_spectators: usize,
    /// The players on the server's own devices: none on a dedicated server.
    pub players: Vec<u32>,
    /// Their name.
    #[default("Server")]
    pub name: String,
    /// For tokens on a virtual clock: its zero, in seconds since 1970.
    pub epoch: Option<u64>,
    /// Whether a client takes over when this server has gone.
    pub migrates: bool,
}

/// Call [`before_tick`](Self::before_tick), step the world once, then
/// [`after_tick`](Self::after_tick).
pub struct Server {
    pub(super) endpoint: Endpoint,
    pub(super) settings: ServerSettings,
    pub(super) build: Build,
    /// Connections that have yet to say hello, and by when they must.
    pub(super) awaiting_hello: BTreeMap<PeerId, Duration>,
    pub(super) peers: BTreeMap<PeerId, Peer>,
    pub(super) reservations: Vec<Reservation>,
    /// The tick until which the clients of an earlier server count as connected.
    pub(super) expected_until: Option<u64>,
    /// What its clients have been told.
    pub(super) succession: Succession,
    /// Whether a relay leads to it.
    pub(crate) has_code: bool,
    /// What its clients are told when it has finished.
    pub(super) farewell: u32,
    /// Soonest first.
    pub(super) scheduled: VecDeque<Scheduled>,
    pub(super) log: Log,
    pub(super) batch: Run,
    /// The hash before that batch's last tick, if it is compared.
    pub(super) hash: Option<u64>,
    /// Every player's words on the last tick.
    pub(super) words: Vec<u32>,
    pub(super) session: u32,
    /// The first tick that has not been confirmed.
    pub(super) next_tick: u64,
    pub(super) next_snapshot: Duration,
    pub(super) last_packet: Duration,
    pub(super) is_draining: bool,
    pub(super) desyncs: u64,
    pub(super) mail: Mail,
    /// Those of its own players, if it has any.
    pub(super) own_channels: Option<Loopback>,
    /// Memory for each tick's use.
    pub(super) idle: Vec<u32>,
    pub(super) staged: Vec<u32>,
    pub(super) own: Vec<u32>,
    pub(super) ids: Vec<PeerId>,
}

/// One of the game's orders that has its tick.
pub(super) struct Scheduled {
    pub(super) tick: u64,
    /// The tick before which it is announced.
    pub(super) since: u64,
    pub(super) order: Order,
}

/// A client's right to some players. It lasts as long as any of their Souls.
pub(super) struct Reservation {
    pub(super) claim: Claim,
    pub(super) peer: Option<PeerId>,
}

impl Server {
    /// Its reservation is released when the transport reports the connection closed.
    pub(super) fn close(&mut self, now: Duration, id: PeerId, code: u32, reason: &str) {
        self.awaiting_hello.remove(&id);
        match self.peers.remove(&id) {
            Some(peer) => tracing::info!("{:?} is sent away: {reason}", peer.name),
            None => tracing::info!("a client is refused: {reason}"),
        }
        match code {
            code::ENDED | code::REMOVED | code::HANDED_OVER => {
                self.endpoint.finish(now, id, code, reason)
            }
            _ => self.endpoint.close(now, id, code, reason),
        }
    }

    pub(super) fn announce(&mut self, line: Chat) {
        for id in self.peers.keys() {
            // A client whose queue is full is closed with its next large batch, or times out.
            let _ = self.endpoint.send(*id, &line);
        }
        self.mail.add_chat(line);
    }
}
