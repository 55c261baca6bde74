//! The rules. A side loses once nine tenths of it have fallen, and the defenders also once a
//! hundredth of the attackers are inside the town.

use super::herald::{Herald, Truce};
use super::heroes::{self, Director, Hero};
use super::orders::team_of;
use super::soldiers::{self, AtWar, Plans, Tally};
use super::standing::{Phase, Scoreboard, Standing};
use super::{Controls, MAX_PLAYERS, SIDES, bot, land, siege};
use tnx::Team;
use tnx::prelude::*;

#[construct]
pub struct War {
    board: View<Scoreboard>,
    director: Owned<Director>,
}

impl FlowState for War {
    const REQUIRES: Requirements = Requirements::WORLD.level("vale").physics().session();

    fn level_loaded(&mut self, ctx: &mut Context, _: &tnx::Scene) -> tnx::Result<()> {
        land::lay(ctx)?;
        soldiers::muster(ctx, Team(0))?;
        soldiers::muster(ctx, Team(1))
    }
}

impl GameMode for War {
    fn think(&mut self, ctx: &mut Context, player: u32) -> tnx::Result<()> {
        ctx.drive(player, &bot::play(ctx, player))?;
        bot::plan(ctx, player)
    }
}

impl WithTeamAssignment for War {}
impl WithRespawn for War {}

impl WithLobby for War {
    const WARM_UP: bool = true;

    fn countdown_finished(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        if ctx.souls().len() == 1 {
            ctx.add_bot("The general")?;
        }
        ctx.share(AtWar(true))?;
        Herald::tell(ctx, "The battle begins".to_owned(), None)?;
        ctx.update(self.board, |Scoreboard { standing }| {
            (standing.phase, standing.clock) = (Phase::Battle, Timer::repeating_seconds(fx!(4)));
        })
    }
}

impl WithSpawnManagement for War {
    fn spawn_points(&self, _: &Context, soul: &Soul) -> Vec<Transform> {
        let z = if soul.team() == Some(0) { 14 } else { 6 };
        let point = |x: i32| Transform::at(Vec3::X * x + Vec3::Y * 16 + Vec3::Z * z);
        [-12, 12].map(point).to_vec()
    }

    fn spawn_body(
        &mut self,
        ctx: &mut Context,
        player: u32,
        at: Transform,
    ) -> tnx::Result<EntityId> {
        let team = team_of(ctx, player).unwrap_or_default();
        Ok(ctx.spawn(Hero::new(team, at))?.into())
    }
}

fn winner(ctx: &Context) -> Option<usize> {
    let tally = ctx.total::<Tally>();
    let soldiers = ctx.shared::<Plans>().soldiers;
    let is_beaten = |side: usize| tally.living[side] * 10 <= soldiers;
    if is_beaten(1) || tally.attackers_in_town * 100 >= soldiers {
        return Some(0);
    }
    is_beaten(0).then_some(1)
}

#[construct]
impl War {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for player in 0..MAX_PLAYERS {
            let controls = ctx.input::<Controls>(player);
            if ctx.soul(player).is_some() && controls.ready.pressed() {
                ctx.set_ready(player, true)?;
            }
            let stick = Vec3::new(controls.right.value(), fx!(0), -controls.up.value());
            heroes::steer(ctx, player, stick, controls.strike.held())?;
        }
        Ok(())
    }

    /// Runs 64 times a second.
    fn physics_step(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        siege::breach(ctx)?;
        let mut standing = Standing::of(ctx);
        let is_time = standing.clock.advance(ctx.dt());
        let winner = winner(ctx);
        match standing.phase {
            Phase::Battle if winner.is_some() || ctx.events::<Truce>().next().is_some() => {
                let news = winner.map_or("A truce is called".to_owned(), |side| {
                    format!("{} wins", SIDES[side])
                });
                Herald::tell(ctx, news, winner)?;
                (standing.phase, standing.winner) = (Phase::Over, winner.map(|side| side as u32));
                standing.clock = Timer::once_seconds(fx!(8));
            }
            Phase::Battle if is_time => siege::throw(ctx)?,
            Phase::Over if is_time => ctx.travel(Travel::to::<Self>())?,
            _ => {}
        }
        ctx.update(self.board, |board| board.standing = standing)
    }
}
