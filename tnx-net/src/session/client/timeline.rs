//! Moves a client's world: corrects its guesses, checks what is confirmed, and runs on.
//!
//! Invariant: while playing, every tick before `stream.first` has run exactly as on the authority,
//! and the world is at most a window past that.

use std::time::Duration;

use tnx_core::netcode::{Netcode, Order};
use tnx_core::{Result, TICK_RATE, World};

use super::outcome::{Ending, Mismatch};
use super::state::{Client, Phase};
use crate::session::messages::Resync;
use crate::session::protocol::WINDOW;

/// The most ticks in one update, so that frames and packets still flow while catching up.
const MAX_STEPS: u64 = 64;

/// One desync may be a stray. This many, each soon after the last, have a cause that no repair ends.
const MAX_DESYNCS: usize = 3;
const DESYNC_MEMORY: u64 = 30 * TICK_RATE as u64;

impl Client {
    /// Makes the ticks that have run agree with all that is known now.
    pub(super) fn reconcile(&mut self, now: Duration, world: &mut World) -> Result<()> {
        let first = self.stream.first;
        let known = self.stream.end().min(world.tick());
        if known <= first {
            return Ok(());
        }
        let is_barrier = |tick: &u64| {
            self.stream
                .get(*tick)
                .is_some_and(|tick| tick.barrier().is_some())
        };
        if let Some(tick) = (first..known).find(is_barrier) {
            world.rollback_to(tick)?;
        }

        let mut words = std::mem::take(&mut self.words);
        words.clear();
        (first..world.tick()).for_each(|tick| self.append_words(tick, &mut words));
        let row = self.stream.latest.len();
        let ticks = (first..world.tick()).enumerate().map(|(at, tick)| {
            let orders: &[Order] =
                (self.stream.get(tick)).map_or(self.announced.of(tick), |tick| &tick.orders);
            (&words[at * row..][..row], orders)
        });
        let replayed = world.correct_ticks(first, ticks)?;
        self.words = words;
        if replayed.ticks > 0 {
            self.stats.rollbacks += 1;
            self.stats.replayed_ticks += replayed.ticks;
            self.stats.rollback_depth = replayed.ticks;
        }
        self.settle(now, world)
    }

    /// Steps toward `target`, on confirmed ticks and then on guesses.
    pub(super) fn run_toward(
        &mut self,
        now: Duration,
        world: &mut World,
        target: u64,
    ) -> Result<()> {
        let target = target.min(world.tick() + MAX_STEPS);
        while world.tick() < target && matches!(self.phase, Phase::Playing) {
            if world.tick() < self.stream.end() {
                if !self.step_confirmed(world)? {
                    break;
                }
                self.settle(now, world)?;
            } else if !self.players.is_empty()
                && !self.settings.lockstep
                && world.tick() < self.stream.first + WINDOW
            {
                let mut words = std::mem::take(&mut self.words);
                words.clear();
                self.append_words(world.tick(), &mut words);
                world.give_words(&words);
                world.give_orders(self.announced.of(world.tick()));
                self.words = words;
                world.step();
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Runs the world's next tick as confirmed, unless that has to wait for a level to load.
    pub(super) fn step_confirmed(&mut self, world: &mut World) -> Result<bool> {
        let Some(tick) = self.stream.get(world.tick()) else {
            return Ok(false);
        };
        if let Some(travel) = tick.barrier()
            && !world.is_ready_for(travel)?
        {
            return Ok(false);
        }
        world.give_words(&tick.words);
        world.give_orders(&tick.orders);
        world.step();
        Ok(true)
    }

    /// A tick's confirmed words, or a guess: the others go on as they were. Words are levels, so that
    /// repeats what is held and never a press.
    fn append_words(&self, tick: u64, words: &mut Vec<u32>) {
        if let Some(confirmed) = self.stream.get(tick) {
            return words.extend(&confirmed.words);
        }
        let start = words.len();
        words.extend(&self.stream.latest);
        let Some(own) = self.own.get(tick).filter(|own| !own.is_empty()) else {
            return;
        };
        let width = own.len() / self.players.len();
        for (player, own) in self.players.iter().zip(own.chunks(width)) {
            words[start + *player as usize * width..][..width].copy_from_slice(own);
        }
    }

    /// Declares final the ticks that have run as confirmed, and checks their hashes.
    fn settle(&mut self, now: Duration, world: &mut World) -> Result<()> {
        while self.stream.first < world.tick()
            && let Some(confirmed) = self.stream.get(self.stream.first)
        {
            let tick = self.stream.first;
            let hashes = confirmed
                .hash
                .and_then(|hash| Some((hash, world.hash_at(tick)?)));
            match hashes {
                Some((theirs, own)) if theirs != own => return self.report_mismatch(now, world),
                Some(_) => {
                    self.matched = tick;
                    self.stats.hashes_matched += 1;
                }
                None => {}
            }
            if let Some(recorder) = &mut self.recorder {
                let hash = hashes.map(|(hash, _)| hash);
                recorder.add_confirmed(hash, &confirmed.words, &confirmed.orders)?;
            }
            let has_travelled = confirmed.barrier().is_some();
            self.stream.pop();
            if has_travelled
                && (world.session_number() != self.session || !world.requires_session())
            {
                self.end(now, Ending::SessionOver);
                break;
            }
        }
        self.own.forget_before(self.stream.first);
        self.announced.forget_before(self.stream.first);
        world.confirm(self.stream.first)
    }

    fn report_mismatch(&mut self, now: Duration, world: &mut World) -> Result<()> {
        let tick = self.stream.first;
        self.stats.desyncs += 1;
        if (self.desyncs.last()).is_some_and(|last| tick.abs_diff(*last) > DESYNC_MEMORY) {
            self.desyncs.clear();
        }
        self.desyncs.push(tick);
        if self.desyncs.len() == MAX_DESYNCS {
            let cause = format!(
                "the game has desynced {MAX_DESYNCS} times in a row, so the server probably runs another build: use the same one, or find the cause with --sync-test"
            );
            self.end(now, Ending::Failed(cause));
            return world.rollback_to(tick);
        }
        self.phase = Phase::Loading(Some(Mismatch {
            tick,
            matched: self.matched,
            difference: None,
        }));
        self.send(
            now,
            &Resync {
                mismatch: Some(tick),
            },
        );
        world.rollback_to(tick)
    }
}
