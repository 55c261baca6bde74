//! What else a menu asks of a session, and what it is told.

use std::net::SocketAddr;

use tnx_core::Result;
use tnx_core::World;
use tnx_core::netcode::{Netcode, Role};
use tnx_net::discovery::networks;
use tnx_net::node::Node;

use super::state::{Game, Online};
use crate::session::{Guest, Session, SessionStatus};

impl Online {
    /// Whether the last session still has its socket.
    pub(in crate::app) fn is_closing(&self) -> bool {
        self.closing.is_some()
    }

    /// A join that has not replaced the world yet leaves that as it is.
    pub(in crate::app) fn leave(&mut self, game: &mut Game<'_>) -> Result<()> {
        (self.planning, self.is_standing) = (None, false);
        if let Some(server) = self.server() {
            server.hand_over();
        }
        let was_in_match = game.world.role() != Role::Standalone;
        self.go_offline(game)?;
        if was_in_match {
            game.stepper.around(game.world, |world| {
                game.saver.end_match(world, World::start_over)
            })??;
            self.name_player(game.world);
        }
        Ok(())
    }

    pub(in crate::app) fn send_away(
        &mut self,
        world: &mut World,
        guest: &Guest,
        reason: &str,
    ) -> Result<(), String> {
        let now = self.start.elapsed();
        let server = self.server().ok_or("only the host can send someone away")?;
        server.disconnect(now, world, guest.id, reason);
        Ok(())
    }

    fn code(&self) -> Option<Result<String, String>> {
        let answer = self.node.as_ref()?.code();
        let answer = answer.map(|code| {
            code.map(|code| code.to_string())
                .map_err(|refusal| refusal.to_string())
        });
        answer.or_else(|| self.plan.as_ref()?.relay_error.clone().map(Err))
    }

    pub(super) fn log_code(&mut self) {
        let is_host = self.server().is_some();
        let code = (self.node.as_ref().filter(|_| is_host)).and_then(Node::code);
        match code.filter(|_| std::mem::replace(&mut self.code, code) != code) {
            Some(Ok(code)) => tracing::info!("the code of this match is {code}"),
            Some(Err(cause)) => tracing::warn!("this match has no code: {cause}"),
            None => {}
        }
    }

    /// Comes before each frame.
    pub(in crate::app) fn describe(&mut self, world: &World, session: &mut Session) {
        session.error = self.error.take().or(session.error.take());
        session.code = self.code();
        session.is_relayed = self.node.as_ref().is_some_and(Node::is_relayed);
        session.guests.clear();
        session.status = match &mut self.node {
            None if self.planning.is_some() => SessionStatus::Connecting,
            None => SessionStatus::Offline,
            Some(node) => status(node, world, &mut session.guests),
        };
        let own = self
            .plan
            .as_ref()
            .filter(|_| session.status == SessionStatus::Hosting);
        session.address = own.map(|plan| match (plan.socket.local_addr(), session.address) {
            (own, _) if !own.ip().is_unspecified() => own,
            (own, Some(known)) if own.port() == known.port() => known,
            (own, _) => networks()
                .first()
                .map_or(own, |(ip, _)| SocketAddr::from((*ip, own.port()))),
        });
    }
}

fn status(node: &mut Node, world: &World, guests: &mut Vec<Guest>) -> SessionStatus {
    if let Some(server) = node.server() {
        for (id, players) in
            Vec::from_iter(server.clients().map(|(id, players)| (id, players.to_vec())))
        {
            let name = server.name_of(id).unwrap_or_default().to_owned();
            let ping = server
                .channel(id)
                .map(|channel| channel.stats().rtt)
                .unwrap_or_default();
            guests.push(Guest {
                name,
                players,
                ping,
                id,
            });
        }
        return SessionStatus::Hosting;
    }
    match node
        .client()
        .map(|client| (client.is_playing(), client.download()))
    {
        Some((true, _)) => SessionStatus::Joined,
        Some((_, Some(share))) => SessionStatus::Downloading(share),
        _ if world.role() == Role::Standalone => SessionStatus::Connecting,
        _ => SessionStatus::Reconnecting,
    }
}
