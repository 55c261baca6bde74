//! Bots: a hero who never rests, a general for a lone player's enemy, and one for `--bot`.

use super::orders::{March, team_of};
use super::soldiers::{Plans, Soldier, Tally};
use super::standing::{Phase, Standing};
use super::{Controls, MAX_PLAYERS, heroes};
use tnx::FlowField;
use tnx::prelude::*;

const TOWN: Vec3 = Vec3::new(fx!(0), fx!(0), fx!(-210));

/// Weaves along the line where the armies meet, and strikes.
pub fn play(ctx: &Context, player: u32) -> Controls {
    let mut controls = Controls::default();
    let tick = ctx.tick() + 700 * u64::from(player);
    controls.ready.set(tick % 256 < 16);
    if let Some((_, hero)) = heroes::of(ctx, player) {
        let lap = Quat::from_rotation_y(Angle::from_degrees(fx!(0.05)) * tick as i32) * Vec3::Z * 8;
        let way = (Vec3::X * (24 * player as i32 - 36) + Vec3::Z * 10 + lap
            - hero.transform.position)
            / 4;
        controls.right.set(way.x);
        controls.up.set(-way.z);
        controls
            .strike
            .set(tick % 400 < 300 && Standing::of(ctx).phase == Phase::Battle);
    }
    controls
}

fn middle(ctx: &Context, side: usize) -> Vec3 {
    let tally = ctx.total::<Tally>();
    tally.places[side] / tally.living[side].max(1) * 256
}

/// Sends a bot's whole side through the middle of the other, or into the town once that is open.
pub fn plan(ctx: &mut Context, player: u32) -> tnx::Result<()> {
    let is_time = ctx.tick().is_multiple_of(2048) && Standing::of(ctx).phase == Phase::Battle;
    let Some(side) = team_of(ctx, player)
        .filter(|_| is_time)
        .map(|team| usize::from(team.0))
    else {
        return Ok(());
    };
    let mut plans = ctx.shared::<Plans>();
    let is_open = side == 0 && ctx.find_path(TOWN, Vec3::ZERO).is_some();
    // To the nearest 16 m, so that it does not waver.
    let rough = |at: Fixed32| (at / 16).round() * 16;
    let enemy = middle(ctx, 1 - side);
    let goal = if is_open {
        TOWN
    } else {
        Vec3::new(rough(enemy.x), fx!(0), rough(enemy.z))
    };
    if plans.advance[side] != FlowField::default() {
        return ctx.set_goal(plans.advance[side], goal);
    }
    plans.advance[side] = ctx.flow_field(goal)?;
    ctx.share(plans)
}

/// Gives an order every three seconds, as a player would: one quarter of the line after another goes through the enemy.
pub fn general() -> impl FnMut(&World, u32) -> Option<March> + Send {
    let mut last_round = [0; MAX_PLAYERS as usize];
    move |world, player| {
        let round = (world.tick() + 384 * u64::from(player)) / 1536;
        let is_new = std::mem::replace(&mut last_round[player as usize], round) != round;
        let team = team_of(world, player)
            .filter(|_| is_new && Standing::of(world).phase == Phase::Battle)?;
        let width = fx!(1) * (4 * world.shared::<Plans>().soldiers).isqrt() / 4;
        let quarter = ((round + u64::from(player & 2)) % 4) as i32 - 2;
        let quarter_of = |it: &Soldier| (it.transform.position.x / width).to_num::<i32>();
        let is_sent = |it: &Soldier| it.team == team && quarter_of(it).clamp(-2, 1) == quarter;
        let sent = world.iter::<Soldier>().filter(|(_, it)| is_sent(it));
        let x = width * quarter + width / 2 + fx!(0.1) * (round % 16) as i32;
        let [own, enemy] = [team.0, 1 - team.0].map(|side| middle(world, side.into()).z);
        let z = fx!(10) + (width + fx!(10)) * (enemy - own).signum();
        Some(March {
            goal: Vec3::new(x, fx!(0), z),
            soldiers: sent.map(|(handle, _)| handle).collect(),
        })
    }
}
