//! The rules: a round lasts until every crate is on the ground, and then the next is built.

use super::gunners::{self, Fired, Gunner};
use super::{Controls, MAX_PLAYERS, stack};
use tnx::prelude::*;

/// It is a component, so that saves keep it.
#[component(tier = Temporal)]
#[derive(Default)]
pub struct Score {
    pub shots: u32,
    /// The fewest shots that a round has taken.
    pub best: Option<u32>,
    /// Runs from the end of a round to the start of the next.
    pub pause: Timer,
}

impl Score {
    pub fn of(ctx: &Context) -> Self {
        let first = ctx.query::<Self>().next();
        first.map(|(_, score)| score).unwrap_or_default()
    }
}

#[entity]
#[derive(Default)]
pub struct Scoreboard {
    pub score: Score,
}

#[construct]
pub struct Gallery {
    board: View<Scoreboard>,
}

impl FlowState for Gallery {
    const REQUIRES: Requirements = Requirements::WORLD.level("yard").physics().session();

    fn level_loaded(&mut self, ctx: &mut Context, _: &tnx::Scene) -> tnx::Result<()> {
        stack::build(ctx)
    }
}

impl GameMode for Gallery {}
impl WithRespawn for Gallery {}

impl WithSpawnManagement for Gallery {
    fn spawn_points(&self, _: &Context, _: &Soul) -> Vec<Transform> {
        let around = |eighth| Quat::from_rotation_y(Angle::from_degrees(fx!(45)) * eighth);
        let point = |eighth| around(eighth) * Vec3::new(fx!(5), fx!(1.1), fx!(16));
        (0..8).map(point).map(Transform::at).collect()
    }

    fn spawn_body(
        &mut self,
        ctx: &mut Context,
        player: u32,
        at: Transform,
    ) -> tnx::Result<EntityId> {
        Ok(ctx.spawn(Gunner::new(player, at))?.into())
    }
}

#[construct]
impl Gallery {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let mut score = Score::of(ctx);
        let mut rebuilds = score.pause.advance(ctx.dt());
        for player in 0..MAX_PLAYERS {
            gunners::steer(ctx, player)?;
            rebuilds |= ctx.input::<Controls>(player).rebuild.pressed();
        }
        if rebuilds {
            stack::build(ctx)?;
            (score.shots, score.pause) = (0, Timer::default());
        } else if !score.pause.is_running() {
            score.shots += ctx.events::<Fired>().count() as u32;
            if stack::raised(ctx).next().is_none() {
                score.best = Some(score.shots.min(score.best.unwrap_or(u32::MAX)));
                score.pause = Timer::once_seconds(fx!(4));
            }
        }
        ctx.update(self.board, |board| board.score = score)
    }

    /// Each player on this machine looks at the middle from behind their gunner.
    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let bodies = ctx.local_souls().filter_map(Soul::body);
        // A body's `Transform` moves 64 times a second, and where it is drawn moves in every frame.
        let drawn = bodies.filter_map(|body| Some(ctx.drawn_transform(body)?.position));
        let mut places: Vec<Vec3> = drawn.take(Camera::MAX_SHOWN).collect();
        if places.is_empty() {
            places.push(Vec3::Z * 18);
        }
        for place in places {
            let back = gunners::outward(place);
            let eye = place + back * 9 + Vec3::Y.cross(back) * 3 + Vec3::Y * 4;
            let camera = Camera::looking_at(eye, place - back * 16 + Vec3::Y * 2);
            ctx.show(camera.field_of_view(Angle::from_degrees(fx!(55))))?;
        }
        Ok(())
    }
}
