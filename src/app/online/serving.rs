//! A server's tick, and its end.

use std::time::Duration;

use tnx_core::netcode::Netcode;
use tnx_core::{Error, Result, World};
use tnx_net::session::{Server, ServerSettings};
use tnx_net::transport::Endpoint;
use tnx_net::trust::Identity;

use super::plan::Plan;
use super::state::{Online, Side};
use crate::app::stepper::Stepper;

pub(super) fn open(
    identity: &Identity,
    settings: &ServerSettings,
    world: &mut World,
) -> Result<Box<Server>> {
    let endpoint = Endpoint::server(identity, None).map_err(Error::other)?;
    Ok(Box::new(Server::new(endpoint, settings.clone(), world)))
}

impl Online {
    pub(super) fn serve(&mut self, now: Duration, world: &mut World, stepper: &mut Stepper) {
        let Side::Server(server) = &mut self.side else {
            return;
        };
        let is_over = |world: &World| self.last_tick.is_some_and(|last| world.tick() >= last);
        if !is_over(world) {
            let desyncs = server.desyncs();
            self.socket.receive_into(now, server.endpoint());
            server.before_tick(now, world);
            stepper.step(world);
            server.after_tick(now, world);
            self.socket.send_from(now, server.endpoint());
            self.totals.desyncs += server.desyncs() - desyncs;
            self.fleet.beat();
        }
        let is_deserted = server.clients().all(|(_, players)| players.is_empty());
        self.has_ended |= is_over(world)
            || self
                .drain_until
                .is_some_and(|until| is_deserted || now >= until);

        if !world.requires_session() {
            // One process holds one match, and nobody is there to use a dedicated server's menu.
            self.has_ended |=
                matches!(&self.plan, Plan::Serve { settings, .. } if settings.players.is_empty());
            if let Side::Server(server) = self.go_offline(world) {
                self.closing = Some(server);
            }
        }
    }

    /// Takes no new players, and ends once the present ones have left. Says whether that applies.
    pub(in crate::app) fn drain(&mut self) -> bool {
        let (
            Side::Server(server),
            Plan::Serve {
                drain, settings, ..
            },
        ) = (&mut self.side, &self.plan)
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

    /// Gives the clients of a session that is over its last ticks.
    pub(super) fn flush_closing(&mut self, now: Duration, world: &mut World) {
        let Some(server) = &mut self.closing else {
            return;
        };
        self.socket.receive_into(now, server.endpoint());
        let is_done = server.finish(now, world);
        self.socket.send_from(now, server.endpoint());
        if is_done && !self.socket.is_holding() {
            self.closing = None;
        }
    }
}
