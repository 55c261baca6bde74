//! The mixin that brings the dead back.

use super::WithSpawnManagement;
use crate::runtime::construct::id_of;
use crate::sim::construct::ConstructKey;
use crate::sim::flow::Life;
use crate::{Context, Soul, TICK_RATE};

/// Owes a dead player another Body after a delay. The delay runs on while they are away or
/// watching, so neither shortens it.
#[allow(unused_variables)]
pub trait WithRespawn: WithSpawnManagement {
    /// The ticks from a death to the next Body: by default 3 seconds.
    const RESPAWN_DELAY: u32 = 3 * TICK_RATE;

    /// One player's delay. With `None` they stay dead, and this is asked again on the next tick.
    fn respawn_delay(&self, ctx: &Context, soul: &Soul) -> Option<u32> {
        Some(Self::RESPAWN_DELAY)
    }
}

pub(crate) fn run<M: WithRespawn>(ctx: &mut Context, key: ConstructKey) {
    ctx.each_player(|ctx, player| {
        let left = match ctx.soul(player).map(|soul| (soul.life, soul)) {
            Some((Life::Dead, soul)) => {
                (ctx.construct(id_of::<M>(key))).and_then(|mode| mode.respawn_delay(ctx, soul))
            }
            Some((Life::Respawning(left), _)) => Some(left.saturating_sub(1)),
            _ => None,
        };
        if let (Some(left), Some(soul)) = (left, ctx.sim.flow.roster.get_mut(player)) {
            soul.life = match left {
                0 => Life::default(),
                left => Life::Respawning(left),
            };
        }
    });
}
