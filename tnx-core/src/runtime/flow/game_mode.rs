//! Game modes: constructs that hear of the roster's changes, and the mixins that act on it.

use crate::runtime::construct::id_of;
use crate::sim::construct::ConstructKey;
use crate::{Construct, Context, Result, Soul, TICK_RATE};

/// Some work on one construct, whose type only the function knows.
pub type Routine = fn(&mut Context, ConstructKey);

pub(super) const DEFAULT_GRACE: u32 = 30 * TICK_RATE;

/// The rules of a game. Implement it for a construct, along with any mixins: [`WithLobby`],
/// [`WithTeamAssignment`], [`WithSpawnManagement`] and [`WithRespawn`].
///
/// One mode rules at a time: the highest state that is one, or else the first by its type's name.
/// Its hooks run early in a tick, before any `pre_physics`. Their errors are faults.
///
/// [`WithLobby`]: crate::WithLobby
/// [`WithTeamAssignment`]: crate::WithTeamAssignment
/// [`WithSpawnManagement`]: crate::WithSpawnManagement
/// [`WithRespawn`]: crate::WithRespawn
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game mode, which every mixin needs",
    note = "add `impl GameMode for {Self} {{}}`"
)]
#[allow(unused_variables)]
pub trait GameMode: Construct {
    /// The ticks for which a disconnected player's Soul is kept: by default 30 seconds.
    const GRACE_PERIOD: u32 = DEFAULT_GRACE;

    /// A player has joined. A mode that begins to rule hears this of every Soul.
    fn player_joined(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        Ok(())
    }

    /// A player's grace period has begun. Their Body goes after this.
    fn player_disconnected(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        Ok(())
    }

    /// A player has come back within the grace period.
    fn player_returned(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        Ok(())
    }

    /// A Soul has ended. All who left on this tick are out of the roster already. Its Body goes
    /// after this.
    fn player_left(&mut self, ctx: &mut Context, soul: &Soul) -> Result<()> {
        Ok(())
    }

    /// A player's last Body has been despawned or released.
    fn player_died(&mut self, ctx: &mut Context, player: u32) -> Result<()> {
        Ok(())
    }

    /// Runs on every tick for each bot, to [`drive`](Context::drive) it.
    fn think(&mut self, ctx: &mut Context, bot: u32) -> Result<()> {
        Ok(())
    }
}

/// A construct that outlives its world, unless a travel [ends constructs](crate::Travel::end_constructs).
/// It keeps its id and all of its fields. Handles among those are stale in the next world.
#[allow(unused_variables)]
pub trait Persistent: Construct {
    /// Runs in each later world, once its level is there and each `View` has a new default entity.
    fn rebuild_views(&mut self, ctx: &mut Context) -> Result<()> {
        Ok(())
    }
}

impl Context {
    /// Runs one of the game's hooks, unless its construct is gone. An error becomes a fault.
    pub(super) fn ask<C: Construct, R>(
        &mut self,
        key: ConstructKey,
        hook: impl FnOnce(&mut C, &mut Self) -> Result<R>,
    ) -> Option<R> {
        let answer = self.call(id_of::<C>(key), hook).ok()?;
        self.or_fault(answer)
    }

    /// As [`Self::ask`], for a hook with no answer.
    pub(crate) fn tell<C: Construct>(
        &mut self,
        key: ConstructKey,
        hook: impl FnOnce(&mut C, &mut Self) -> Result<()>,
    ) {
        self.ask(key, hook);
    }

    pub(crate) fn or_fault<R>(&mut self, result: Result<R>) -> Option<R> {
        (result.map_err(|error| self.local.faults.report(self.clock.tick, error))).ok()
    }
}

/// What the flow can do with a [`GameMode`].
#[derive(Clone, Copy)]
pub struct ModeRole {
    pub(super) grace: u32,
    pub(super) left: fn(&mut Context, ConstructKey, &Soul),
    pub(super) greet: Routine,
    pub(super) died: fn(&mut Context, ConstructKey, u32),
    pub(super) think: Routine,
}

impl ModeRole {
    pub(crate) const fn of<M: GameMode>() -> Self {
        Self {
            grace: M::GRACE_PERIOD,
            left: |ctx, key, soul| ctx.tell(key, |mode: &mut M, ctx| mode.player_left(ctx, soul)),
            greet: greet::<M>,
            died: |ctx, key, player| {
                ctx.tell(key, |mode: &mut M, ctx| mode.player_died(ctx, player))
            },
            think: think::<M>,
        }
    }
}

fn greet<M: GameMode>(ctx: &mut Context, key: ConstructKey) {
    ctx.each_player(|ctx, player| {
        let Some(soul) = ctx.sim.flow.roster.get_mut(player) else {
            return;
        };
        let away = soul.is_away();
        let known = soul.known_away.replace(away);
        if known.is_none() {
            ctx.tell(key, |mode: &mut M, ctx| mode.player_joined(ctx, player));
        }
        match (known.unwrap_or(false), away) {
            _ if ctx.soul(player).is_none() => {}
            (false, true) => ctx.tell(key, |mode: &mut M, ctx| {
                mode.player_disconnected(ctx, player)
            }),
            (true, false) => ctx.tell(key, |mode: &mut M, ctx| mode.player_returned(ctx, player)),
            _ => {}
        }
    });
}

fn think<M: GameMode>(ctx: &mut Context, key: ConstructKey) {
    ctx.each_player(|ctx, player| {
        if ctx.soul(player).is_some_and(Soul::is_bot) {
            ctx.tell(key, |mode: &mut M, ctx| mode.think(ctx, player));
        }
    });
}
