//! From a plan to a node, for the flags and for a menu alike.

use std::sync::mpsc::{TryRecvError, channel};
use std::time::Duration;

use tnx_core::netcode::Netcode;
use tnx_core::{Request, Result, World};
use tnx_net::node::{Node, Target};

use super::plan::{Part, Plan};
use super::state::{Game, Online};
use crate::app::flags::RunFlags;

impl Online {
    pub(super) fn open(&mut self, now: Duration, world: &mut World) -> Result<()> {
        let Some(plan) = &self.plan else {
            return Ok(());
        };
        if let Some(cause) = &plan.relay_error {
            tracing::warn!("the relay is of no use: {cause}");
        }
        let own = plan.own.clone();
        self.node = Some(match &plan.part {
            Part::Serve { settings, .. } => Node::host(own, settings.clone(), world)?,
            Part::Join { host, settings } => {
                // This match may be on a server that has been started anew.
                if let Target::Address(_, check) = host {
                    check.forget();
                }
                Node::join(now, own, host.clone(), settings.clone())?
            }
        });
        self.take_seats(world);
        Ok(())
    }

    /// Starts to do what `flags` say, as if the game had been started with them.
    pub(in crate::app) fn connect(&mut self, flags: RunFlags) -> Result<(), String> {
        if self.node.is_some() || self.planning.is_some() {
            return Err("leave the present match first".to_owned());
        }
        // Its socket may have the port that is wanted.
        (self.plan, self.is_standing, self.last_tick) = (None, false, None);
        self.player_name.clone_from(&flags.net.player_name);
        let (made, planning) = channel();
        let thread = std::thread::Builder::new().spawn(move || _ = made.send(Plan::of(&flags)));
        thread.map_err(|error| format!("cannot start a thread: {error}"))?;
        self.planning = Some(planning);
        Ok(())
    }

    /// Opens the session of `connect` once its plan is made.
    pub(super) fn take_plan(&mut self, now: Duration, game: &mut Game<'_>) -> Result<()> {
        let plan = match self.planning.as_ref().map(|planning| planning.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => return Ok(()),
            Some(made) => made
                .map_err(|error| error.to_string())
                .and_then(|plan| plan.map_err(|error| error.cause)),
        };
        self.planning = None;
        let opened = game.stepper.around(game.world, |world| {
            if self.plan.insert(plan?).own_players().is_some() {
                world.skip_to_session().map_err(|error| error.to_string())?;
            }
            world.wait_for_levels(false);
            self.open(now, world).map_err(|error| error.to_string())
        })?;
        match (&opened, self.plan.as_ref().and_then(Plan::own_players)) {
            (Ok(()), None) => game.saver.begin_visit(game.world),
            // A Soul that is there already keeps its name otherwise.
            (Ok(()), Some(players)) => {
                for (player, name) in players.iter().zip(self.player_name.iter().cycle()) {
                    let _ = game.world.request(*player, Request::Rename(name.clone()));
                }
            }
            _ => {}
        }
        self.error = opened.err();
        Ok(())
    }
}
