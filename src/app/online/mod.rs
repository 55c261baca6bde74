//! The Brain's side of a networked run: it opens a session for a menu, or for the flags whenever the game's state
//! requires one, and moves the world through it.

mod browsing;
mod error;
mod fleet;
mod hooks;
mod joining;
mod menu;
mod opening;
mod plan;
mod reloading;
mod serving;
mod state;

pub(super) use browsing::Browsing;
pub(super) use hooks::Hooks;
pub(super) use state::{Game, Online};
use tnx_core::netcode::Netcode;
use tnx_core::{Error, Result};

use self::fleet::Fleet;
use self::plan::Plan;
use super::flags::RunFlags;
use super::reload::Seats;

impl Online {
    /// For a run that has started offline.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_attended: true,
            ..Self::default()
        }
    }

    /// Opens the socket that the flags ask for.
    pub fn start(name: &str, flags: &RunFlags, seats: Seats) -> Result<Self> {
        Ok(Self {
            plan: Some(Plan::of(flags).map_err(Error::other)?),
            is_standing: true,
            player_name: flags.net.player_name.clone(),
            seats,
            fleet: Fleet::start(flags.net.serve.is_some())?,
            last_tick: flags.ticks,
            is_attended: !flags.is_headless() && flags.ticks.is_none(),
            ..Self::new(name)
        })
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether other machines need it to go on ticking.
    pub fn is_busy(&self) -> bool {
        self.planning.is_some() || self.node.is_some() || self.closing.is_some()
    }

    /// Does a tick's work, which on a client may be no step or several.
    pub fn tick(&mut self, game: &mut Game<'_>) -> Result<()> {
        let now = self.start.elapsed();
        self.flush_closing(now, game.world);
        self.take_plan(now, game)?;
        if self.is_standing && !self.is_busy() && game.world.requires_session() {
            self.open(now, game.world)?;
        }
        self.run_hooks(now, game)?;
        self.log_code();
        match self.node.as_mut().map(|node| node.server().is_some()) {
            None => {
                game.stepper.step(game.world);
                self.has_ended |= self.last_tick.is_some_and(|last| game.world.tick() >= last);
                Ok(())
            }
            Some(true) => self.serve(now, game),
            Some(false) => self.play(now, game),
        }
    }

    /// Ends the session politely, which takes a server up to three seconds. Unless `--ticks` ends it, the match goes on.
    pub fn finish(&mut self, game: &mut Game<'_>) -> Result<()> {
        let is_over = self.last_tick.is_some_and(|last| game.world.tick() >= last);
        if !is_over && let Some(server) = self.server() {
            server.hand_over();
        }
        // The stepper has finished, so a client completes the recording that it has.
        self.has_lent_recorder = false;
        let outcome = self.close(game);
        while self.closing.is_some() {
            self.flush_closing(self.start.elapsed(), game.world);
            std::thread::sleep(tnx_core::TICK_PERIOD);
        }
        self.fleet.shut_down();
        outcome
    }
}
