//! The state of a networked run, which serving and joining share.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use smart_default::SmartDefault;
use tnx_core::netcode::{Netcode, Order, Role, Slot};
use tnx_core::{Result, World};
use tnx_net::discovery::Beacon;
use tnx_net::node::Node;
use tnx_net::relay::Refusal;
use tnx_net::session::{Client, Server};
use tnx_net::trust::Code;

use super::error::PlanError;
use super::fleet::Fleet;
use super::hooks::Hooks;
use super::plan::Plan;
use crate::app::net::{Net, SessionRole};
use crate::app::reload::Seats;
use crate::app::saver::Saver;
use crate::app::stepper::Stepper;

/// What `--json` reports.
#[derive(Default)]
pub(in crate::app) struct Totals {
    pub rollbacks: u64,
    pub desyncs: u64,
    /// A client's, headers included, and the time over which they came. Both leave out the download
    /// of snapshots.
    pub bytes_in: u64,
    pub played: Duration,
    /// The ticks by which a client's world went on in that time.
    pub ticks: u64,
}

/// The rest of the Brain, as a session works on it.
pub(in crate::app) struct Game<'a> {
    pub world: &'a mut World,
    pub stepper: &'a mut Stepper,
    pub hooks: &'a mut Hooks,
    pub saver: &'a mut Saver,
}

#[derive(SmartDefault)]
pub(in crate::app) struct Online {
    /// The game's, by which browsers know it.
    pub(super) name: String,
    /// A menu's plan, while a thread makes it.
    pub(super) planning: Option<Receiver<Result<Plan, PlanError>>>,
    pub(super) plan: Option<Plan>,
    /// Whether the plan is that of the flags, which is taken up whenever the game's state requires a session.
    pub(super) is_standing: bool,
    pub(super) node: Option<Node>,
    /// One whose session is over, while the others get its last words.
    pub(super) closing: Option<Node>,
    /// While it serves beyond loopback. One that could not be opened is not tried again.
    pub(super) beacon: Option<Option<Beacon>>,
    /// Whether the node's client has the game's recorder.
    pub(super) has_lent_recorder: bool,
    /// The last that was logged.
    pub(super) code: Option<Result<Code, Refusal>>,
    /// That of the last plan, for the Soul of the game that follows it.
    pub(super) player_name: Option<String>,
    /// Those of the game's last process, until the session opens.
    pub(super) seats: Seats,
    pub(super) fleet: Fleet,
    #[default(Instant::now())]
    pub(super) start: Instant,
    pub(super) last_tick: Option<u64>,
    /// Whether someone could act on a menu, if the session fails.
    pub(super) is_attended: bool,
    pub(super) drain_until: Option<Duration>,
    /// When a client last played, and its bytes then.
    pub(super) last_played: Option<(Duration, u64)>,
    pub(super) has_ended: bool,
    /// What the menu has yet to be told.
    pub(super) error: Option<String>,
    pub totals: Totals,
}

impl Online {
    pub(super) fn server(&mut self) -> Option<&mut Server> {
        self.node.as_mut()?.server()
    }

    pub(super) fn run_hooks(&mut self, now: Duration, game: &mut Game<'_>) -> Result<()> {
        let (Some(node), Some(plan)) = (&mut self.node, &self.plan) else {
            return game.hooks.run_alone(game.world);
        };
        let role = match node.server().is_some() {
            true => node.server().map(SessionRole::Server),
            false => node.client().map(SessionRole::Client),
        };
        let address = plan.socket.local_addr();
        role.map_or(Ok(()), |role| {
            game.hooks.run(Net {
                now,
                address,
                role,
                world: game.world,
            })
        })
    }

    /// Moves the recorder to whichever steps the world: the client, or the stepper.
    pub(super) fn pass_recorder(&mut self, to_client: bool, game: &mut Game<'_>) -> Result<()> {
        let Some(theirs) = self
            .node
            .as_mut()
            .and_then(Node::client)
            .map(Client::recorder)
        else {
            return Ok(());
        };
        if to_client && let Some(recorder) = game.stepper.recorder.take() {
            self.has_lent_recorder = true;
            theirs.insert(recorder).flush(game.world)?;
        } else if !to_client && let Some(recorder) = theirs.take() {
            game.stepper.recorder.insert(recorder).restart(game.world)?;
        }
        Ok(())
    }

    /// Starts to close the session, and makes the world standalone again.
    pub(super) fn go_offline(&mut self, game: &mut Game<'_>) -> Result<()> {
        let recorded = self.close(game);
        let world = &mut *game.world;
        if world.role() == Role::Standalone {
            game.saver.cancel_visit();
            return recorded;
        }
        world.take_role(Role::Standalone, &(0..world.players()).collect::<Vec<_>>());
        let own = self
            .plan
            .as_ref()
            .and_then(Plan::own_players)
            .unwrap_or(&[]);
        // A world that this leaves deserted seats its first player again.
        for player in (0..world.players()).filter(|player| !own.contains(player)) {
            if matches!(world.slot(player), Slot::Connected | Slot::Away) {
                world.waiting_orders().push_back(Order::Leave { player });
            }
        }
        recorded
    }

    /// For a world that has just started over.
    pub(super) fn name_player(&self, world: &mut World) {
        if world.souls().is_empty()
            && let Some(name) = self.player_name.clone()
        {
            world
                .waiting_orders()
                .push_back(Order::Join { player: 0, name });
        }
    }

    /// Says goodbye as a client, and leaves a server to `flush_closing`. It gives the failure of a recording.
    pub(super) fn close(&mut self, game: &mut Game<'_>) -> Result<()> {
        let returned = match std::mem::take(&mut self.has_lent_recorder) {
            true => self.pass_recorder(false, game),
            false => Ok(()),
        };
        (self.beacon, self.last_played) = (None, None);
        self.closing = self.node.take().or(self.closing.take());
        let client = self.closing.as_mut().and_then(Node::client);
        client
            .map_or(Ok(()), |client| client.leave(self.start.elapsed()))
            .and(returned)
    }

    pub(super) fn flush_closing(&mut self, now: Duration, world: &mut World) {
        if let (Some(node), Some(Plan { socket, .. })) = (&mut self.closing, &mut self.plan) {
            socket.receive_into(now, node);
            let is_done = node.finish(now, world);
            socket.send_from(now, node);
            if is_done && !socket.is_holding() {
                self.closing = None;
            }
        }
        if self.closing.is_none() && self.node.is_none() && !self.is_standing {
            self.plan = None;
        }
    }
}
