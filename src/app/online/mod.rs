//! The Brain's side of a networked run: it opens a session whenever the game's state requires one,
//! and moves the world through it.

mod fleet;
mod hooks;
mod joining;
mod net;
mod plan;
mod serving;

use std::time::{Duration, Instant};

pub(super) use hooks::{Hooks, NetHook};
pub use net::Net;
use tnx_core::{Order, Result, Role, Slot, World};
use tnx_net::session::{Client, Server};
use tnx_net::udp::Socket;

use self::fleet::Fleet;
use self::net::Party;
use self::plan::Plan;
use super::saver::Saver;
use super::stepper::Stepper;
use crate::RunFlags;

enum Side {
    /// In a state that requires no session, such as a menu.
    Offline,
    Server(Box<Server>),
    Client(Box<Client>),
}

/// What `--json` reports.
#[derive(Default)]
pub(super) struct Totals {
    pub rollbacks: u64,
    pub desyncs: u64,
    /// A client's, headers included, and the time over which they came. Both leave out the download
    /// of snapshots.
    pub bytes_in: u64,
    pub played: Duration,
    /// The ticks by which a client's world went on in that time.
    pub ticks: u64,
}

pub(super) struct Online {
    plan: Plan,
    socket: Socket,
    side: Side,
    /// A server whose session is over, while its clients get the last ticks.
    closing: Option<Box<Server>>,
    fleet: Fleet,
    start: Instant,
    last_tick: Option<u64>,
    /// Whether someone could act on a menu, if the session fails.
    is_attended: bool,
    drain_until: Option<Duration>,
    /// When a client last played, and its bytes then.
    last_played: Option<(Duration, u64)>,
    /// When it was last in a match that it could return to.
    last_in_match: Option<Duration>,
    has_ended: bool,
    pub totals: Totals,
}

impl Online {
    /// Opens the socket.
    pub fn start(flags: &RunFlags) -> Result<Self> {
        let (plan, socket) = Plan::of(flags)?;
        Ok(Self {
            plan,
            socket,
            side: Side::Offline,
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
        self.see_off(now, world);
        if matches!(self.side, Side::Offline) && self.closing.is_none() && world.requires_session()
        {
            self.side = self.open(now, world)?;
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

    fn run_hooks(&mut self, now: Duration, world: &mut World, hooks: &mut Hooks) -> Result<()> {
        let party = match &mut self.side {
            Side::Offline => return hooks.run_alone(world),
            Side::Server(server) => Party::Server(server),
            Side::Client(client) => Party::Client(client),
        };
        hooks.run(Net::new(now, self.socket.local_addr(), party, world))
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

    /// Makes the world standalone again, and gives what the session was.
    fn go_offline(&mut self, world: &mut World) -> Side {
        world.take_role(Role::Standalone, &(0..world.players()).collect::<Vec<_>>());
        let own = match &self.plan {
            Plan::Serve { settings, .. } => &settings.players[..],
            Plan::Join { .. } => &[],
        };
        // A world that this leaves deserted seats its first player again.
        for player in (0..world.players()).filter(|player| !own.contains(player)) {
            if matches!(world.slot(player), Slot::Connected | Slot::Away) {
                world.waiting_orders().push_back(Order::Leave { player });
            }
        }
        std::mem::replace(&mut self.side, Side::Offline)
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
            self.see_off(self.start.elapsed(), world);
            std::thread::sleep(tnx_core::TICK_PERIOD);
        }
        self.fleet.shut_down();
        outcome
    }
}
