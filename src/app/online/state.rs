//! The state of a networked run, which serving and joining share.

use std::time::{Duration, Instant};

use tnx_core::netcode::{Netcode, Order, Role, Slot};
use tnx_core::{Result, World};
use tnx_net::session::{Client, Server};
use tnx_net::udp::Socket;

use super::fleet::Fleet;
use super::hooks::Hooks;
use super::plan::Plan;
use crate::app::net::{Net, SessionRole};
use crate::app::reload::Seats;

pub(super) enum Side {
    /// In a state that requires no session, such as a menu.
    Offline,
    Server(Box<Server>),
    Client(Box<Client>),
}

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

pub(in crate::app) struct Online {
    pub(super) plan: Plan,
    pub(super) socket: Socket,
    pub(super) side: Side,
    /// Those of the game's last process, until the session opens.
    pub(super) seats: Seats,
    /// A server whose session is over, while its clients get the last ticks.
    pub(super) closing: Option<Box<Server>>,
    pub(super) fleet: Fleet,
    pub(super) start: Instant,
    pub(super) last_tick: Option<u64>,
    /// Whether someone could act on a menu, if the session fails.
    pub(super) is_attended: bool,
    pub(super) drain_until: Option<Duration>,
    /// When a client last played, and its bytes then.
    pub(super) last_played: Option<(Duration, u64)>,
    /// When it was last in a match that it could return to.
    pub(super) last_in_match: Option<Duration>,
    pub(super) has_ended: bool,
    pub totals: Totals,
}

impl Online {
    pub(super) fn run_hooks(
        &mut self,
        now: Duration,
        world: &mut World,
        hooks: &mut Hooks,
    ) -> Result<()> {
        let role = match &mut self.side {
            Side::Offline => return hooks.run_alone(world),
            Side::Server(server) => SessionRole::Server(server),
            Side::Client(client) => SessionRole::Client(client),
        };
        hooks.run(Net {
            now,
            address: self.socket.local_addr(),
            role,
            world,
        })
    }

    /// Makes the world standalone again, and gives what the session was.
    pub(super) fn go_offline(&mut self, world: &mut World) -> Side {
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
}
