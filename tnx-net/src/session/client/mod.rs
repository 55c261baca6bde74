//! A client. With players it runs ahead of the server, so that its input arrives just in time; as a
//! spectator it runs a little behind, on confirmed ticks alone.

mod clock;
mod listening;
mod loading;
mod own_input;
mod stream;
mod timeline;

use std::path::PathBuf;
use std::time::Duration;

pub use listening::Ending;
pub use loading::Mismatch;
use tnx_core::{Order, Recorder, Restoring, Result, World};

use self::clock::{Clock, ticks_in};
use self::own_input::OwnInput;
use self::stream::Stream;
use super::batch::BATCH_TICKS;
use super::messages::{Chat, Progress, Request, Resync, Secret, Snapshot};
use super::{MAX_INPUT_DELAY, Mail, WINDOW};
use crate::channel::{MAX_UNRELIABLE_BYTES, NetChannel, NetStats};
use crate::transport::{Endpoint, PeerId};
use crate::trust::Credential;

/// The longest time between two packets to the server.
const MAX_QUIET: Duration = Duration::from_millis(20);
/// A world that loses this many ticks on the confirmed stream is too slow to catch up.
const MAX_LOST_TICKS: u64 = 2048;

/// Who a [`Client`] is, and how it plays.
#[derive(Clone, Debug)]
pub struct ClientSettings {
    /// Its players' name.
    pub name: String,
    /// How many players it brings: none to spectate.
    pub seats: u8,
    /// What it shows to be let in.
    pub credential: Credential,
    /// The ticks between a press and its effect. Each makes every rollback a tick shorter.
    pub input_delay: u64,
    /// A tick at which the world stops.
    pub last_tick: Option<u64>,
    /// Where to record the confirmed ticks.
    pub record: Option<PathBuf>,
}

impl Default for ClientSettings {
    fn default() -> Self {
        Self {
            name: "Player".to_owned(),
            seats: 1,
            credential: Credential::None,
            input_delay: 0,
            last_tick: None,
            record: None,
        }
    }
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

enum Phase {
    Greeting,
    /// Waiting for a snapshot, perhaps to repair this.
    Loading(Option<Mismatch>),
    Playing,
    Ended(Ending),
}

/// Call [`update`](Self::update) about once a tick. It steps the world itself.
pub struct Client {
    endpoint: Endpoint,
    settings: ClientSettings,
    server: Option<PeerId>,
    /// That of a connection that the server has closed, for the replies that came with the close.
    last_channel: Option<NetChannel>,
    /// Why the connection has closed. What was confirmed before is still played.
    closed: Option<Ending>,
    phase: Phase,
    players: Vec<u32>,
    secret: Option<Secret>,
    session: u32,
    stream: Stream,
    snapshot: Option<Snapshot>,
    /// That snapshot's tick and contents, while its levels load.
    restoring: Option<(u64, Restoring)>,
    clock: Clock,
    own: OwnInput,
    is_sampling: bool,
    /// The input delay in force, which creeps toward that of the settings.
    delay: u64,
    last_packet: Duration,
    /// The fewest ticks that the world has been behind the stream since its last snapshot.
    least_behind: u64,
    matched: u64,
    mismatch: Option<Mismatch>,
    /// The ticks of the latest desyncs.
    desyncs: Vec<u64>,
    recorder: Option<Recorder>,
    stats: ClientStats,
    mail: Mail,
    /// Memory for each update's use.
    words: Vec<u32>,
}

impl Client {
    /// A client on an endpoint that is connecting.
    pub fn new(endpoint: Endpoint, settings: ClientSettings) -> Self {
        Self {
            endpoint,
            delay: settings.input_delay.min(MAX_INPUT_DELAY),
            settings,
            server: None,
            last_channel: None,
            closed: None,
            phase: Phase::Greeting,
            players: Vec::new(),
            secret: None,
            session: 0,
            stream: Stream::default(),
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

    /// Starts again on a new connection. Within the grace period it gets its players back.
    pub fn reconnect(&mut self, endpoint: Endpoint) {
        let earlier = std::mem::replace(self, Self::new(endpoint, self.settings.clone()));
        (self.secret, self.stats) = (earlier.secret, earlier.stats);
        (self.recorder, self.mail) = (earlier.recorder, earlier.mail);
    }

    /// Takes what has arrived, and moves the world to where it should be by `now`.
    ///
    /// # Errors
    /// If a snapshot or a level cannot be loaded, or the recording cannot be written.
    pub fn update(&mut self, now: Duration, world: &mut World) -> Result<()> {
        self.stats.rollback_depth = 0;
        self.listen(now, world);
        if let Some(stats) = self.channel().map(|channel| channel.stats()) {
            self.stats.net = stats;
        }
        if matches!(self.phase, Phase::Loading(_)) {
            (self.is_sampling, self.least_behind) = (false, u64::MAX);
            self.load(world)?;
        }
        if matches!(self.phase, Phase::Playing) {
            // One that is still ahead may have overtaken the `Restart` that calls for it.
            (self.snapshot).take_if(|snapshot| snapshot.tick < self.stream.first);
            self.play(now, world)?;
        } else if let Some(ending) = self.closed.take() {
            self.end(now, ending);
        }
        if self.is_admitted() && now >= self.last_packet + MAX_QUIET {
            self.send_progress(now);
        }
        Ok(())
    }

    fn play(&mut self, now: Duration, world: &mut World) -> Result<()> {
        let target = self.sample(now, world).unwrap_or(0);
        for order in std::mem::take(world.waiting_orders()) {
            if let Order::Request { player, bytes } = order
                && self.players.contains(&player)
            {
                self.send(now, &Request { player, bytes });
            }
        }
        self.reconcile(now, world)?;
        let last = self.settings.last_tick.unwrap_or(u64::MAX);
        // With nothing more to come, there is no reason to guess or to wait.
        let target = if self.closed.is_some() {
            self.stream.end()
        } else {
            target
        };
        self.run_toward(now, world, target.min(last))?;
        if !matches!(self.phase, Phase::Playing) {
            return Ok(());
        }

        let behind = self.stream.end().min(last).saturating_sub(world.tick());
        self.least_behind = self.least_behind.min(behind);
        if let Some(ending) = self.closed.take_if(|_| behind == 0) {
            world.rollback_to(self.stream.first)?;
            self.end(now, ending);
        } else if behind > self.least_behind + MAX_LOST_TICKS {
            tracing::warn!("the world is {behind} ticks behind: starting again from a snapshot");
            self.phase = Phase::Loading(None);
            self.send(now, &Resync { mismatch: None });
        }
        Ok(())
    }

    /// Reads the devices for each tick that the clock has reached, and gives the world's target.
    fn sample(&mut self, now: Duration, world: &mut World) -> Option<u64> {
        if !self.is_sampling {
            self.clock.stop();
        }
        // Time for a packet to fill, and for the next ones to make up for its loss.
        let packets = if self.stats.net.loss < 0.1 { 2.0 } else { 3.0 };
        let margin = packets * BATCH_TICKS as f64 + 1.0;
        if self.players.is_empty() {
            let tick = self.clock.read(
                now,
                -ticks_in(self.stats.net.rtt) - margin,
                self.stream.end(),
            )?;
            self.is_sampling = true;
            return Some(tick);
        }
        let limit = self.stream.end() + WINDOW + self.delay;
        let tick = self.clock.read(now, margin, limit)?;
        if !std::mem::replace(&mut self.is_sampling, true) {
            self.own = OwnInput::new(world, tick.min(limit));
        }
        let mut is_packet_due = false;
        while self.own.end() < tick.min(limit) {
            if self.own.end().is_multiple_of(BATCH_TICKS) {
                is_packet_due = true;
                let wanted = self.settings.input_delay.min(MAX_INPUT_DELAY);
                self.delay = wanted.clamp(self.delay.saturating_sub(1), self.delay + 1);
            }
            self.own.sample_next(world, tick.min(limit));
        }
        if is_packet_due {
            self.send_progress(now);
        }
        Some(self.own.end().saturating_sub(self.delay))
    }

    fn send_progress(&mut self, now: Duration) {
        self.last_packet = now;
        let (needed, later) = self.stream.acknowledgement();
        let (first, ticks, changes) = self
            .own
            .encode(self.stream.end(), MAX_UNRELIABLE_BYTES - 48);
        let progress = Progress {
            needed,
            later,
            stamp: ticks_in(now) as u64,
            first,
            ticks,
            changes,
        };
        self.send(now, &progress);
    }

    /// Leaves for good, and completes the recording.
    pub fn leave(&mut self, now: Duration) -> Result<()> {
        self.end(now, Ending::Left);
        self.recorder.take().map_or(Ok(()), Recorder::finish)
    }

    /// Why the session is over, if it is.
    pub fn ending(&self) -> Option<&Ending> {
        match &self.phase {
            Phase::Ended(ending) => Some(ending),
            _ => None,
        }
    }

    /// Whether the server has let it in, and it has not gone since.
    pub fn is_admitted(&self) -> bool {
        matches!(self.phase, Phase::Loading(_) | Phase::Playing)
    }

    /// Whether the world is the match's, and moving.
    pub fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing)
    }

    /// The first tick that has not yet run as confirmed.
    pub fn confirmed_tick(&self) -> u64 {
        self.stream.first
    }

    /// The players that the server has given it.
    pub fn players(&self) -> &[u32] {
        &self.players
    }

    /// Changes the input delay, by a tick in every eight. It is at most 128.
    pub fn set_input_delay(&mut self, ticks: u64) {
        self.settings.input_delay = ticks;
    }

    /// The latest desync that has been repaired, once.
    pub fn take_mismatch(&mut self) -> Option<Mismatch> {
        self.mismatch.take()
    }

    /// What it has done so far.
    pub fn stats(&self) -> ClientStats {
        self.stats
    }

    /// Says a line of chat to everyone. It comes back from the server like any other.
    pub fn say(&mut self, now: Duration, text: &str) {
        if self.is_admitted() {
            self.send(now, &Chat::new(None, "", text));
        }
    }

    /// Chat, and the game's own messages.
    pub fn mail(&mut self) -> &mut Mail {
        &mut self.mail
    }

    /// The channel to the server, while there is one.
    pub fn channel(&mut self) -> Option<&mut NetChannel> {
        self.endpoint.channel(self.server?)
    }

    /// The same once it has been let in, and still after the server has closed it.
    pub fn game_channel(&mut self) -> Option<&mut NetChannel> {
        match self.server {
            _ if self.stats.snapshots == 0 && !self.is_admitted() => None,
            Some(_) if !self.is_admitted() => None,
            Some(id) => self.endpoint.channel(id),
            None => self.last_channel.as_mut(),
        }
    }

    /// Where its datagrams go in and come out.
    pub fn endpoint(&mut self) -> &mut Endpoint {
        &mut self.endpoint
    }
}
