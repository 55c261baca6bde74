//! The mixin that gives Souls their Bodies.

use super::GameMode;
use super::game_mode::Routine;
use crate::runtime::construct::id_of;
use crate::sim::construct::ConstructKey;
use crate::sim::flow::Life;
use crate::{Context, EntityId, Fixed32, Result, Soul, TICK_RATE, Transform};

/// Makes a Body for each player who is owed one, at the free spawn point that is farthest from
/// every other Body. It removes the Body of one who leaves, disconnects or starts to watch.
#[diagnostic::on_unimplemented(
    message = "`{Self}` lacks `WithSpawnManagement`, without which nobody can respawn",
    note = "add `impl WithSpawnManagement for {Self}`"
)]
#[allow(unused_variables)]
pub trait WithSpawnManagement: GameMode {
    /// A point is blocked while a Body is nearer than this: by default 2 metres.
    const CLEARANCE: Fixed32 = crate::fx!(2);
    /// The ticks that a player waits while every point is blocked, before they get the roomiest
    /// anyway: by default a second. With `None` they wait for good.
    const PATIENCE: Option<u32> = Some(TICK_RATE);

    /// Where a player may appear. While there is no point, they wait.
    fn spawn_points(&self, ctx: &Context, soul: &Soul) -> Vec<Transform>;

    /// Makes a player's Body, a simulated entity. After an error it is tried again on the next tick.
    fn spawn_body(&mut self, ctx: &mut Context, player: u32, at: Transform) -> Result<EntityId>;

    /// Removes a Body. Write this if a construct belongs to it.
    fn despawn_body(&mut self, ctx: &mut Context, body: EntityId) -> Result<()> {
        ctx.despawn(body)
    }

    /// Whether a player may have their Body now. To hold late joiners back, see [`Soul::is_late`].
    fn may_spawn(&self, ctx: &Context, soul: &Soul) -> bool {
        true
    }

    /// Whether something other than a Body blocks a point.
    fn is_blocked(&self, ctx: &Context, point: Transform) -> bool {
        false
    }
}

/// What the flow can do with a [`WithSpawnManagement`].
#[derive(Clone, Copy)]
pub struct SpawnRole {
    pub(crate) spawn: Routine,
    pub(crate) despawn: fn(&mut Context, ConstructKey, EntityId),
}

impl SpawnRole {
    pub(crate) const fn of<M: WithSpawnManagement>() -> Self {
        Self {
            spawn: |ctx, key| ctx.each_player(|ctx, player| _ = spawn::<M>(ctx, key, player)),
            despawn: |ctx, key, body| {
                ctx.tell(key, |mode: &mut M, ctx| mode.despawn_body(ctx, body))
            },
        }
    }
}

fn spawn<M: WithSpawnManagement>(ctx: &mut Context, key: ConstructKey, player: u32) -> Option<()> {
    let soul = ctx.soul(player)?;
    let mode = ctx.construct(id_of::<M>(key))?;
    let Life::Waiting(waited) = soul.life else {
        return None;
    };
    if !soul.is_playing() || !mode.may_spawn(ctx, soul) {
        return None;
    }
    let (is_free, point) = best_point(mode, ctx, soul)?;
    if !is_free && M::PATIENCE.is_none_or(|patience| waited < patience) {
        ctx.sim.flow.roster.get_mut(player)?.life = Life::Waiting(waited.saturating_add(1));
        return None;
    }
    let body = ctx.ask(key, |mode: &mut M, ctx| {
        let body = mode.spawn_body(ctx, player, point)?;
        ctx.check_body(player, body).map(|()| body)
    })?;
    // The hook may have kicked the player, or had them possess this Body.
    let mut souls = ctx.sim.flow.roster.everyone();
    let soul = souls.find(|soul| soul.player == player)?;
    soul.possessed.take_if(|possessed| *possessed == body);
    (soul.own, soul.life) = (Some(body), Life::Alive);
    Some(())
}

/// The roomiest point, a free one before any other and the first of equals, and whether it is free.
fn best_point<M: WithSpawnManagement>(
    mode: &M,
    ctx: &Context,
    soul: &Soul,
) -> Option<(bool, Transform)> {
    let bodies = (ctx.souls().iter()).flat_map(|soul| [soul.own, soul.possessed]);
    let places = bodies.filter_map(|body| ctx.component::<Transform>(body?));
    let places: Vec<_> = places.map(|place| place.position).collect();
    let rated = mode.spawn_points(ctx, soul).into_iter().map(|point| {
        let room = (places.iter().map(|place| place.distance(point.position))).min();
        let room = room.unwrap_or(Fixed32::MAX);
        let is_free = room >= M::CLEARANCE && !mode.is_blocked(ctx, point);
        (is_free, room, point)
    });
    let best = rated
        .rev()
        .max_by_key(|(is_free, room, _)| (*is_free, *room));
    best.map(|(is_free, _, point)| (is_free, point))
}
