//! A server's tick, and its end.

use std::time::Duration;

use tnx_core::netcode::Netcode;
use tnx_core::{Result, World};
use tnx_net::discovery::{Beacon, Listing};
use tnx_net::node::Node;
use tnx_net::session::{MAX_NAME_BYTES, Server};
use tnx_net::trust::Admission;

use super::plan::{Part, Plan};
use super::state::{Game, Online};

fn listing(server: &Server, world: &World) -> Listing {
    let name = &server.settings().name;
    Listing {
        name: name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned(),
        players: world.souls().iter().filter(|soul| !soul.is_bot()).count() as u32,
        max_players: world.players(),
        is_locked: !matches!(server.settings().admission, Admission::Open),
    }
}

impl Online {
    pub(super) fn serve(&mut self, now: Duration, game: &mut Game<'_>) -> Result<()> {
        self.pass_recorder(false, game)?;
        let (Some(node), Some(plan)) = (&mut self.node, &mut self.plan) else {
            return Ok(());
        };
        let world = &mut *game.world;
        let socket = &mut plan.socket;
        let is_over = |world: &World| self.last_tick.is_some_and(|last| world.tick() >= last);
        socket.receive_into(now, node);
        let Some(server) = node.server() else {
            return Ok(());
        };
        if !is_over(world) {
            let desyncs = server.desyncs();
            server.before_tick(now, world);
            game.stepper.step(world);
            server.after_tick(now, world);
            self.totals.desyncs += server.desyncs() - desyncs;
            self.fleet.beat();
        }
        let open_beacon = || {
            let opened =
                (!socket.local_addr().ip().is_loopback()).then(|| Beacon::open(&self.name))?;
            opened
                .inspect_err(|cause| {
                    tracing::warn!("this match will not be listed on its network: {cause}")
                })
                .ok()
        };
        if let Some(beacon) = self.beacon.get_or_insert_with(open_beacon) {
            beacon.answer(socket, || listing(server, world));
        }
        let is_deserted = server.clients().all(|(_, players)| players.is_empty());
        self.has_ended |= is_over(world)
            || self
                .drain_until
                .is_some_and(|until| is_deserted || now >= until);
        let is_wanted = world.requires_session();
        if is_wanted {
            node.update(now, world)?;
        }
        socket.send_from(now, node);
        if !is_wanted {
            // One process holds one match, and nobody is there to use a dedicated server's menu.
            self.has_ended |= plan.own_players().is_some_and(<[u32]>::is_empty);
            self.go_offline(game)?;
        }
        Ok(())
    }

    /// Takes no new players, and ends once the present ones have left. Says whether that applies.
    pub(in crate::app) fn drain(&mut self) -> bool {
        let server = self.node.as_mut().and_then(Node::server);
        let (Some(server), Some(Part::Serve { drain, settings })) =
            (server, self.plan.as_ref().map(|Plan { part, .. }| part))
        else {
            return false;
        };
        if settings.players.is_empty() && self.drain_until.is_none() {
            tracing::info!("draining: the match ends when its players have left, or in {drain:?}");
            server.drain();
            self.drain_until = Some(self.start.elapsed() + *drain);
        }
        self.drain_until.is_some()
    }
}
