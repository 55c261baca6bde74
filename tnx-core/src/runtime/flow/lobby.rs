//! The mixin that waits for everyone to be ready.

use super::GameMode;
use crate::sim::construct::ConstructKey;
use crate::sim::flow::Lobby;
use crate::{Context, Result, TICK_RATE};

/// Counts down once enough are playing and all of them are ready. Spectators and those who are
/// away have no say, and bots alone start nothing.
///
/// The countdown goes on when someone leaves, if that still holds of the rest. Otherwise it is
/// cancelled, and later starts again from the top.
#[allow(unused_variables)]
pub trait WithLobby: GameMode {
    /// The fewest players, bots included.
    const MIN_PLAYERS: u32 = 1;
    /// The countdown's ticks: by default 3 seconds.
    const COUNTDOWN: u32 = 3 * TICK_RATE;
    /// Whether [`WithSpawnManagement`](crate::WithSpawnManagement) makes Bodies before the
    /// countdown has finished.
    const WARM_UP: bool = false;

    /// Starts the match, or travels to it. The lobby is closed until
    /// [`reopen_lobby`](Context::reopen_lobby).
    fn countdown_finished(&mut self, ctx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// The countdown has begun.
    fn countdown_started(&mut self, ctx: &mut Context) -> Result<()> {
        Ok(())
    }

    /// The countdown has stopped short.
    fn countdown_cancelled(&mut self, ctx: &mut Context) -> Result<()> {
        Ok(())
    }
}

pub(crate) fn run<M: WithLobby>(ctx: &mut Context, key: ConstructKey) {
    let playing = || ctx.souls().iter().filter(|soul| soul.is_playing());
    let may_start = playing().count() >= M::MIN_PLAYERS as usize
        && playing().all(|soul| soul.is_ready())
        && playing().any(|soul| !soul.is_bot());
    match (ctx.sim.flow.lobby, may_start) {
        (Lobby::Closed, _) | (Lobby::Open, false) => {}
        (Lobby::Open, true) => {
            ctx.sim.flow.lobby = Lobby::Counting(M::COUNTDOWN);
            ctx.tell(key, M::countdown_started);
        }
        (Lobby::Counting(_), false) => {
            ctx.sim.flow.lobby = Lobby::Open;
            ctx.tell(key, M::countdown_cancelled);
        }
        (Lobby::Counting(0 | 1), true) => {
            ctx.sim.flow.lobby = Lobby::Closed;
            ctx.tell(key, M::countdown_finished);
        }
        (Lobby::Counting(left), true) => ctx.sim.flow.lobby = Lobby::Counting(left - 1),
    }
}

impl Context {
    /// The ticks left of the lobby's countdown, while that runs.
    pub fn countdown(&self) -> Option<u32> {
        match self.sim.flow.lobby {
            Lobby::Counting(left) => Some(left),
            _ => None,
        }
    }

    /// Opens the lobby again, with nobody ready.
    ///
    /// # Errors
    ///
    /// In Scalar Update.
    pub fn reopen_lobby(&mut self) -> Result<()> {
        let flow = self.change_flow("reopening the lobby")?;
        flow.lobby = Lobby::Open;
        for soul in &mut flow.roster.souls {
            (soul.ready, soul.late) = (false, false);
        }
        Ok(())
    }
}
