//! A client's tick, and what follows when it is out of its match.

use std::time::Duration;

use tnx_core::netcode::{Netcode, Role};
use tnx_core::{Result, World};
use tnx_net::node::Node;
use tnx_net::session::Ending;

use super::error::OnlineError;
use super::plan::Plan;
use super::state::{Game, Online};

impl Online {
    pub(super) fn play(&mut self, now: Duration, game: &mut Game<'_>) -> Result<()> {
        self.pass_recorder(true, game)?;
        let (Some(node), Some(Plan { socket, .. })) = (&mut self.node, &mut self.plan) else {
            return Ok(());
        };
        let before = node
            .client()
            .map(|client| client.stats())
            .unwrap_or_default();
        let tick = game.world.tick();
        socket.receive_into(now, node);
        let updated = node.update(now, game.world);
        socket.send_from(now, node);
        let ending = match updated {
            // Such as a level that differs from the host's. A player can try another match.
            Err(error) if !self.is_standing => Some(Ending::Failed(error.to_string())),
            updated => updated.map(|()| node.ending().cloned())?,
        };
        let ended = ending.and_then(|ending| Some((node.target()?.to_string(), ending)));
        let Some(client) = node.client() else {
            return Ok(());
        };

        let world = &*game.world;
        let stats = client.stats();
        let totals = &mut self.totals;
        totals.rollbacks += stats.rollbacks - before.rollbacks;
        totals.desyncs += stats.desyncs - before.desyncs;
        let played = client.is_playing().then_some((now, stats.net.bytes_in));
        if let (Some((then, bytes)), Some(_)) =
            (std::mem::replace(&mut self.last_played, played), played)
        {
            totals.played += now - then;
            if stats.snapshots == before.snapshots {
                totals.ticks += world.tick().saturating_sub(tick);
            }
            totals.bytes_in += stats.net.bytes_in.saturating_sub(bytes);
        }

        let may_be_done = client.is_playing() || (client.ending().is_some() && stats.snapshots > 0);
        if let Some(last) = self
            .last_tick
            .filter(|last| may_be_done && world.tick() >= *last)
        {
            if world.tick() > last {
                let tick = world.tick();
                return Err(OnlineError::TooLate { tick, last }.into());
            }
            self.has_ended = client.confirmed_tick() >= last;
        }
        match ended.filter(|_| !self.has_ended) {
            Some((host, ending)) => {
                // What came with the close has not been offered yet.
                self.run_hooks(now, game)?;
                self.part(game, host, ending)
            }
            None => Ok(()),
        }
    }

    /// Goes back to the game's menu if it has one and someone to use it, and otherwise ends the run.
    fn part(&mut self, game: &mut Game<'_>, host: String, ending: Ending) -> Result<()> {
        let was_in_match = game.world.role() != Role::Standalone;
        self.go_offline(game)?;
        let is_orderly = matches!(
            ending,
            Ending::MatchOver | Ending::SessionOver | Ending::HostLeft
        );
        let has_travelled = ending == Ending::SessionOver;
        let ended = OnlineError::Ended(host, ending);
        let cause = ended.to_string();
        let fall_back = |world: &mut World| match self.is_standing {
            true => world.fall_back(Some(&cause)),
            false => world.start_over().map(|()| true),
        };
        let stays = has_travelled || (!self.is_standing && !was_in_match);
        let is_attended = self.is_attended || !self.is_standing;
        if is_attended
            && (stays
                || game
                    .stepper
                    .around(game.world, |world| game.saver.end_match(world, fall_back))??)
        {
            tracing::info!("{cause}");
            if !stays {
                self.name_player(game.world);
            }
            self.error = (!has_travelled && !self.is_standing).then_some(cause);
            return Ok(());
        }
        self.has_ended = true;
        if !is_orderly {
            return Err(ended.into());
        }
        if let Some(last) = self.last_tick {
            let ended = Box::new(ended);
            let tick = game.world.tick();
            return Err(OnlineError::EndedEarly { ended, tick, last }.into());
        }
        tracing::info!("{cause}");
        Ok(())
    }

    /// A client's round trip, and the ticks that it has just replayed.
    pub(in crate::app) fn lag(&mut self) -> Option<(Duration, u64)> {
        let node = self.node.as_mut()?;
        let is_client = node.server().is_none();
        let stats = Node::client(node)?.stats();
        Some(if is_client {
            (stats.net.rtt, stats.rollback_depth)
        } else {
            Default::default()
        })
    }
}
