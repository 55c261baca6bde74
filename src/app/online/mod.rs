//! The Brain's side of a networked run: it opens a session whenever the game's state requires one,
//! and moves the world through it.

mod error;
mod fleet;
mod hooks;
mod joining;
mod plan;
mod reloading;
mod serving;
mod state;

use std::time::{Duration, Instant};

pub(super) use hooks::Hooks;
pub(super) use state::Online;
use tnx_core::netcode::Netcode;
use tnx_core::{Result, World};
use tnx_net::session::Client;

use self::fleet::Fleet;
use self::plan::Plan;
use self::state::{Side, Totals};
use super::flags::RunFlags;
use super::reload::Seats;
use super::saver::Saver;
use super::stepper::Stepper;

impl Online {
    /// Opens the socket.
    pub fn start(flags: &RunFlags, seats: Seats) -> Result<Self> {
        let (plan, socket) = Plan::of(flags)?;
        Ok(Self {
            plan,
            socket,
            side: Side::Offline,
            seats,
            closing: None,
            fleet: Fleet::start(flags.net.serve.is_some())?,
            start: Instant::now(),
            last_tick: flags.ticks,
            is_attended: !flags.is_headless() && flags.ticks.is_none(),
            drain_until: None,
            last_played: None,
            last_in_match: None,
            has_ended: false,
            totals: Totals::default(),
        })
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Does a tick's work, which on a client may be no step or several.
    pub fn tick(
        &mut self,
        world: &mut World,
        stepper: &mut Stepper,
        hooks: &mut Hooks,
        saver: &mut Saver,
    ) -> Result<()> {
        let now = self.start.elapsed();
        self.flush_closing(now, world);
        if matches!(self.side, Side::Offline) && self.closing.is_none() && world.requires_session()
        {
            self.side = self.open(now, world)?;
            self.take_seats(world);
        }
        self.run_hooks(now, world, hooks)?;
        match self.side {
            Side::Offline => {
                stepper.step(world);
                self.has_ended |= self.last_tick.is_some_and(|last| world.tick() >= last);
                Ok(())
            }
            Side::Server(_) => {
                self.serve(now, world, stepper);
                Ok(())
            }
            Side::Client(_) => self.play(now, world, hooks, saver),
        }
    }

    fn open(&mut self, now: Duration, world: &mut World) -> Result<Side> {
        Ok(match &self.plan {
            Plan::Serve {
                identity, settings, ..
            } => Side::Server(serving::open(identity, settings, world)?),
            Plan::Join {
                address,
                check,
                settings,
            } => {
                let endpoint = joining::dial(*address, check, now)?;
                Side::Client(Box::new(Client::new(endpoint, settings.clone())))
            }
        })
    }

    /// Ends the session politely, which takes a server up to three seconds.
    pub fn finish(&mut self, world: &mut World) -> Result<()> {
        let mut outcome = Ok(());
        match std::mem::replace(&mut self.side, Side::Offline) {
            Side::Server(server) => self.closing = Some(server),
            Side::Client(mut client) => outcome = self.say_goodbye(&mut client),
            Side::Offline => {}
        }
        while self.closing.is_some() {
            self.flush_closing(self.start.elapsed(), world);
            std::thread::sleep(tnx_core::TICK_PERIOD);
        }
        self.fleet.shut_down();
        outcome
    }
}
