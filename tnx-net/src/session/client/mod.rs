//! A client. With players it runs ahead of the server, so that its input arrives just in time; as a
//! spectator it runs a little behind, on confirmed ticks alone.

mod announced;
mod clock;
mod listening;
mod loading;
mod outcome;
mod own_input;
mod state;
mod stream;
mod timeline;

use std::time::Duration;

pub use outcome::{Ending, Mismatch};
pub use state::{Client, ClientSettings, ClientStats};
use tnx_core::netcode::{Netcode, Order};
use tnx_core::{Recorder, Result, World};

use self::clock::ticks_in;
use self::own_input::OwnInput;
use self::state::Phase;
use super::batch::BATCH_TICKS;
use super::mail::Mail;
use super::messages::{Chat, Issue, Progress, Request, Resync};
use super::protocol::{MAX_INPUT_DELAY, ORDER_BURST, WINDOW, order_cost};
use crate::channel::{MAX_UNRELIABLE_BYTES, NetChannel};
use crate::transport::Endpoint;

/// The longest time between two packets to the server.
const MAX_QUIET: Duration = Duration::from_millis(20);
/// A world that loses this many ticks on the confirmed stream is too slow to catch up.
const MAX_LOST_TICKS: u64 = 2048;

impl Client {
    /// Starts again on a new connection. Within the grace period it gets its players back.
    pub fn reconnect(&mut self, endpoint: Endpoint) {
        let earlier = std::mem::replace(self, Self::new(endpoint, self.settings.clone()));
        (self.secret, self.stats) = (earlier.secret, earlier.stats);
        (self.recorder, self.mail) = (earlier.recorder, earlier.mail);
        (self.fingerprint, self.succession) = (earlier.fingerprint, earlier.succession);
    }

    /// What records its confirmed ticks, from its next snapshot on.
    pub fn recorder(&mut self) -> &mut Option<Recorder> {
        &mut self.recorder
    }

    /// The share of a snapshot that has arrived, while it waits for one.
    pub fn download(&mut self) -> Option<f32> {
        let so_far = self.channel()?.bulk_progress();
        let is_loading = matches!(self.phase, Phase::Loading(_));
        is_loading.then(|| so_far.unwrap_or(self.snapshot.is_some().into()))
    }

    /// What proves its right to its players. A client in another process gets them back with it.
    pub fn secret(&mut self) -> &mut Option<[u8; 16]> {
        &mut self.secret
    }

    /// Takes what has arrived, and moves the world to where it should be by `now`.
    ///
    /// # Errors
    /// If a snapshot or a level cannot be loaded, or the recording cannot be written.
    pub fn update(&mut self, now: Duration, world: &mut World) -> Result<()> {
        (self.stats.rollback_depth, self.stats.input_delay) = (0, self.delay);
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
        self.send_orders(now, world);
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

        debug_assert!(
            (self.stream.first..=self.stream.first + WINDOW).contains(&world.tick()),
            "the world has run every confirmed tick, and at most a window more"
        );
        let behind = self.stream.end().min(last).saturating_sub(world.tick());
        self.least_behind = self.least_behind.min(behind);
        if let Some(ending) = self.closed.take_if(|_| behind == 0) {
            world.rollback_to(self.stream.first)?;
            self.has_ended_in_sync = true;
            self.end(now, ending);
        } else if behind > self.least_behind + MAX_LOST_TICKS {
            tracing::warn!("the world is {behind} ticks behind: starting again from a snapshot");
            self.phase = Phase::Loading(None);
            self.send(now, &Resync { mismatch: None });
        }
        Ok(())
    }

    /// The game's orders wait in turn while the server would allow no more.
    fn send_orders(&mut self, now: Duration, world: &mut World) {
        let waiting = world.waiting_orders();
        for order in std::mem::take(waiting) {
            match order {
                Order::Request { player, bytes } if self.players.contains(&player) => {
                    self.send(now, &Request { player, bytes });
                }
                Order::Player { player, ref bytes } if self.players.contains(&player) => {
                    if !waiting.is_empty()
                        || !(self.order_allowance).spend(now, order_cost(bytes.len()), ORDER_BURST)
                    {
                        waiting.push_back(order);
                        continue;
                    }
                    let mut parts = bytes.chunks(Issue::PART_BYTES);
                    while let Some(part) = parts.next() {
                        let part = Issue {
                            player,
                            is_last: parts.len() == 0,
                            bytes: part.to_vec(),
                        };
                        self.send(now, &part);
                    }
                }
                _ => {}
            }
        }
    }

    /// The input delay to creep toward. In lockstep, it gives input the time to come back confirmed.
    fn wanted_delay(&self, margin: f64) -> u64 {
        let chosen = self.settings.input_delay.min(MAX_INPUT_DELAY);
        let there_and_back = ticks_in(self.stats.net.rtt) + 2.0 * (margin + self.clock.jitter());
        match self.settings.lockstep {
            true => (there_and_back as u64).clamp(chosen, WINDOW),
            false => chosen,
        }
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
            self.delay = self.wanted_delay(margin);
        }
        let mut is_packet_due = false;
        while self.own.end() < tick.min(limit) {
            if self.own.end().is_multiple_of(BATCH_TICKS) {
                is_packet_due = true;
                let wanted = self.wanted_delay(margin);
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
        let (first, input) = (self.own).encode(self.stream.end(), MAX_UNRELIABLE_BYTES - 48);
        let progress = Progress {
            needed,
            later,
            stamp: ticks_in(now) as u64,
            first,
            input,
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
