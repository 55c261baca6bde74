//! A client's state, and its connection to the server. The other files add the steps of an update.

use std::path::PathBuf;
use std::time::Duration;

use smart_default::SmartDefault;
use tnx_core::Recorder;
use tnx_core::netcode::Restoring;

use super::announced::Announced;
use super::clock::Clock;
use super::outcome::{Ending, Mismatch};
use super::own_input::OwnInput;
use super::stream::Stream;
use crate::allowance::Allowance;
use crate::channel::{Message, NetChannel, NetStats};
use crate::peer_id::PeerId;
use crate::session::mail::Mail;
use crate::session::messages::{Secret, Snapshot, Succession};
use crate::session::protocol::{MAX_INPUT_DELAY, code};
use crate::transport::Endpoint;
use crate::trust::{Credential, Fingerprint};

/// Who a [`Client`] is, and how it plays.
#[derive(Clone, Debug, SmartDefault)]
pub struct ClientSettings {
    /// Its players' name.
    #[default("Player")]
    pub name: String,
    /// How many players it brings: none to spectate.
    #[default(1)]
    pub seats: u8,
    /// What it shows to be let in.
    pub credential: Credential,
    /// The ticks between a press and its effect. Each makes every rollback a tick shorter.
    pub input_delay: u64,
    /// Whether it runs only confirmed ticks. Its input delay then follows the round trip.
    pub lockstep: bool,
    /// A tick at which the world stops.
    pub last_tick: Option<u64>,
    /// Where to record the confirmed ticks.
    pub record: Option<PathBuf>,
}

/// What a [`Client`] has done so far.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ClientStats {
    /// Corrections that replayed anything.
    pub rollbacks: u64,
    /// The ticks that they replayed.
    pub replayed_ticks: u64,
    /// The ticks that the last update replayed.
    pub rollback_depth: u64,
    /// The ticks between a press and its effect, which in lockstep follow the round trip.
    pub input_delay: u64,
    /// The authority's hashes that were this world's too.
    pub hashes_matched: u64,
    /// Those that were not.
    pub desyncs: u64,
    /// Snapshots restored, the first included.
    pub snapshots: u64,
    /// The size of the last one.
    pub snapshot_bytes: usize,
    /// The latest connection's figures.
    pub net: NetStats,
}

pub(super) enum Phase {
    Greeting,
    /// Waiting for a snapshot, perhaps to repair this.
    Loading(Option<Mismatch>),
    Playing,
    Ended(Ending),
}

/// Call [`update`](Self::update) about once a tick. It steps the world itself.
pub struct Client {
    pub(super) endpoint: Endpoint,
    pub(crate) settings: ClientSettings,
    /// The certificate with which this machine would take over as the host.
    pub(crate) fingerprint: Option<Fingerprint>,
    pub(crate) succession: Succession,
    /// Whether it ended with its world at a confirmed tick, from which a host could go on.
    pub(crate) has_ended_in_sync: bool,
    pub(super) server: Option<PeerId>,
    /// That of a connection that the server has closed, for the replies that came with the close.
    pub(super) last_channel: Option<NetChannel>,
    /// Why the connection has closed. What was confirmed before is still played.
    pub(super) closed: Option<Ending>,
    pub(super) phase: Phase,
    pub(super) players: Vec<u32>,
    pub(super) secret: Option<Secret>,
    pub(super) session: u32,
    pub(super) stream: Stream,
    pub(super) announced: Announced,
    pub(super) order_allowance: Allowance,
    pub(super) snapshot: Option<Snapshot>,
    /// That snapshot's tick and contents, while its levels load.
    pub(super) restoring: Option<(u64, Restoring)>,
    pub(super) clock: Clock,
    pub(super) own: OwnInput,
    pub(super) is_sampling: bool,
    /// The input delay in force, which creeps toward that of the settings.
    pub(super) delay: u64,
    pub(super) last_packet: Duration,
    /// The fewest ticks that the world has been behind the stream since its last snapshot.
    pub(super) least_behind: u64,
    pub(super) matched: u64,
    pub(super) mismatch: Option<Mismatch>,
    /// The ticks of the latest desyncs.
    pub(super) desyncs: Vec<u64>,
    pub(super) recorder: Option<Recorder>,
    pub(super) stats: ClientStats,
    pub(super) mail: Mail,
    /// Memory for each update's use.
    pub(super) words: Vec<u32>,
}

impl Client {
    /// A client on an endpoint that is connecting.
    pub fn new(endpoint: Endpoint, settings: ClientSettings) -> Self {
        Self {
            endpoint,
            delay: settings.input_delay.min(MAX_INPUT_DELAY),
            settings,
            fingerprint: None,
            succession: Succession::default(),
            has_ended_in_sync: false,
            server: None,
            last_channel: None,
            closed: None,
            phase: Phase::Greeting,
            players: Vec::new(),
            secret: None,
            session: 0,
            stream: Stream::default(),
            announced: Announced::default(),
            order_allowance: Allowance::default(),
            snapshot: None,
            restoring: None,
            clock: Clock::default(),
            own: OwnInput::default(),
            is_sampling: false,
            last_packet: Duration::ZERO,
            least_behind: u64::MAX,
            matched: 0,
            mismatch: None,
            desyncs: Vec::new(),
            recorder: None,
            stats: ClientStats::default(),
            mail: Mail::default(),
            words: Vec::new(),
        }
    }

    /// The channel to the server, while there is one.
    pub fn channel(&mut self) -> Option<&mut NetChannel> {
        self.endpoint.channel(self.server?)
    }

    pub(super) fn send<M: Message>(&mut self, now: Duration, message: &M) {
        if let Some(Err(error)) = self.channel().map(|channel| channel.send(message)) {
            self.end(now, Ending::Failed(error.to_string()));
        }
    }

    pub(super) fn end(&mut self, now: Duration, ending: Ending) {
        if let Some(id) = self.server.take() {
            (self.endpoint).finish(now, id, code::LEFT, &ending.to_string());
        }
        if !matches!(self.phase, Phase::Ended(_)) {
            self.phase = Phase::Ended(ending);
        }
    }
}
