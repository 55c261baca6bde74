//! Game modes: constructs that hear of the roster's changes, and the mixins that act on it.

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
