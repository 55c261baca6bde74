//! A client's tick, and what follows when its connection ends.

use std::net::SocketAddr;
use std::time::Duration;

use tnx_core::netcode::Netcode;
use tnx_core::{Error, Result, TICK_PERIOD, World};
use tnx_net::session::{Client, Ending};
use tnx_net::transport::Endpoint;
use tnx_net::trust::ServerCheck;

use super::error::OnlineError;
use super::hooks::Hooks;
use super::plan::Plan;
use super::state::{Online, Side};
use crate::app::saver::Saver;

/// How long a client keeps trying to return to a match that has fallen silent.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn dial(address: SocketAddr, check: &ServerCheck, now: Duration) -> Result<Endpoint> {
    Endpoint::client(address, check, now, None).map_err(Error::other)
}

impl Online {
    pub(super) fn play(
        &mut self,
        now: Duration,
        world: &mut World,
        hooks: &mut Hooks,
        saver: &mut Saver,
    ) -> Result<()> {
        let (Side::Client(client), Plan::Join { address, check, .. }) =
            (&mut self.side, &self.plan)
        else {
            return Ok(());
        };
        let before = client.stats();
        let tick = world.tick();
        self.socket.receive_into(now, client.endpoint());
        client.update(now, world)?;
        self.socket.send_from(now, client.endpoint());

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
            self.last_in_match = Some(now);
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
        let Some(ending) = client.ending().filter(|_| !self.has_ended).cloned() else {
            return Ok(());
        };
        let may_return = self.last_in_match.is_some_and(|then| now < then + PATIENCE);
        match ending {
            Ending::Silence if may_return => tracing::warn!("the connection is lost: trying again"),
            Ending::SessionOver if world.requires_session() => {}
            _ => {
                let address = *address;
                // The next match may be on a server that has been started anew.
                check.forget();
                // What came with the close has not been offered yet.
                self.run_hooks(now, world, hooks)?;
                return self.part(world, &ending, address, saver);
            }
        }
        client.reconnect(dial(*address, check, now)?);
        Ok(())
    }

    /// Goes back to the game's menu if it has one and someone to use it, and otherwise ends the run.
    fn part(
        &mut self,
        world: &mut World,
        ending: &Ending,
        address: SocketAddr,
        saver: &mut Saver,
    ) -> Result<()> {
        if let Side::Client(mut client) = self.go_offline(world) {
            self.say_goodbye(&mut client)?;
        }
        self.last_in_match = None;
        let ended = OnlineError::Ended(address, ending.clone());
        let cause = ended.to_string();
        let is_orderly = matches!(ending, Ending::MatchOver | Ending::SessionOver);
        if self.is_attended && (*ending == Ending::SessionOver || saver.fall_back(world, &cause)?) {
            tracing::info!("{cause}");
            return Ok(());
        }
        self.has_ended = true;
        if !is_orderly {
            return Err(ended.into());
        }
        if let Some(last) = self.last_tick {
            let ended = Box::new(ended);
            let tick = world.tick();
            return Err(OnlineError::EndedEarly { ended, tick, last }.into());
        }
        tracing::info!("{cause}");
        Ok(())
    }

    pub(super) fn say_goodbye(&mut self, client: &mut Client) -> Result<()> {
        let now = || self.start.elapsed();
        let recorded = client.leave(now());
        self.socket.send_from(now(), client.endpoint());
        while self.socket.is_holding() || client.endpoint().is_finishing() {
            std::thread::sleep(TICK_PERIOD);
            self.socket.receive_into(now(), client.endpoint());
            self.socket.send_from(now(), client.endpoint());
        }
        recorded
    }

    /// A client's round trip, and the ticks that it has just replayed.
    pub(in crate::app) fn lag(&self) -> Option<(Duration, u64)> {
        match &self.side {
            Side::Client(client) => Some((client.stats().net.rtt, client.stats().rollback_depth)),
            _ => None,
        }
    }
}
