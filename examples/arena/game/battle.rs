//! A battle on one level, and its results.

use super::LEVELS;
use super::bots;
use super::fighters::{Bolt, Fighter, Pillar, SpawnPad, Struck, steer};
use super::lobby::find_opponent;
use super::menus::{anyone_confirms, watch_or_quit};
use super::tournament::Tournament;
use tnx::prelude::*;

const KILLS_TO_WIN: u32 = 5;

/// How a battle stands. It is a component, so that saves keep it.
#[component(tier = Temporal)]
pub struct Standing {
    pub kills: [u32; 2],
    pub clock: Timer,
}

impl Default for Standing {
    fn default() -> Self {
        Self {
            kills: [0; 2],
            clock: Timer::once_seconds(fx!(45)),
        }
    }
}

impl Standing {
    pub fn leader(self) -> Option<usize> {
        let [red, blue] = self.kills;
        (red != blue).then_some(usize::from(blue > red))
    }
}

#[entity]
#[derive(Default)]
pub struct Scoreboard {
    pub standing: Standing,
}

pub fn standing(ctx: &Context) -> Standing {
    let first = ctx.query::<Standing>().next();
    first.map(|(_, standing)| standing).unwrap_or_default()
}

#[construct]
pub struct Battle {
    board: View<Scoreboard>,
    #[local]
    hits: Vec<(Handle<Bolt>, Handle<Fighter>)>,
    #[local]
    misses: Vec<(Handle<Bolt>, Handle<Pillar>)>,
}

impl FlowState for Battle {
    const REQUIRES: Requirements = Requirements::WORLD.level(LEVELS[0]).session();
}

impl GameMode for Battle {
    const GRACE_PERIOD: u32 = 20 * tnx::TICK_RATE;

    fn player_left(&mut self, ctx: &mut Context, _: &Soul) -> tnx::Result<()> {
        find_opponent(ctx)
    }

    fn think(&mut self, ctx: &mut Context, bot: u32) -> tnx::Result<()> {
        if ctx.tick().is_multiple_of(bots::REACTION) {
            let controls = bots::fight(ctx, bot);
            ctx.drive(bot, &controls)?;
        }
        Ok(())
    }
}

impl WithTeamAssignment for Battle {}

impl WithSpawnManagement for Battle {
    fn spawn_points(&self, ctx: &Context, soul: &Soul) -> Vec<Transform> {
        let pads = ctx.iter::<SpawnPad>().map(|(_, pad)| pad);
        let own = pads.filter(|pad| Some(pad.side.team) == soul.team());
        own.map(|pad| pad.transform).collect()
    }

    fn spawn_body(
        &mut self,
        ctx: &mut Context,
        player: u32,
        at: Transform,
    ) -> tnx::Result<EntityId> {
        let team = ctx.soul(player).and_then(Soul::team).unwrap_or(0);
        Ok(ctx.spawn(Fighter::new(team, at.position))?.into())
    }

    fn may_spawn(&self, ctx: &Context, _: &Soul) -> bool {
        ctx.is_in::<Self>()
    }
}

impl WithRespawn for Battle {
    const RESPAWN_DELAY: u32 = tnx::TICK_RATE;
}

#[construct]
impl Battle {
    /// A state goes on running under another, so this looks whether it is on top.
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        watch_or_quit(ctx)?;
        if !ctx.is_in::<Self>() {
            return Ok(());
        }
        for player in 0..ctx.players() {
            if let Some(body) = ctx
                .soul(player)
                .and_then(Soul::body)
                .and_then(EntityId::typed)
            {
                steer(ctx, body, ctx.input(player))?;
            }
        }
        let dt = ctx.dt();
        let Standing { kills, clock } = ctx.update(self.board, |board| {
            board.standing.clock.advance(dt);
            board.standing
        })?;
        if !clock.is_running() || kills.iter().any(|kills| *kills >= KILLS_TO_WIN) {
            ctx.push_state::<Results>()?;
        }
        Ok(())
    }

    fn physics_step(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        ctx.overlaps(&mut self.misses)?;
        for &(bolt, _) in &self.misses {
            if ctx.contains(bolt) {
                ctx.despawn(bolt)?;
            }
        }
        ctx.overlaps(&mut self.hits)?;
        for &(bolt, fighter) in &self.hits {
            // An earlier pair may have used up either one.
            let (Some(shot), Some(target)) = (ctx.get(bolt), ctx.get(fighter)) else {
                continue;
            };
            if shot.side.team == target.side.team || !ctx.is_in::<Self>() {
                continue;
            }
            ctx.despawn(bolt)?;
            let is_fatal = ctx.update(fighter, Fighter::take_hit)?;
            ctx.emit(Struck {
                position: target.transform.position,
                team: target.side.team,
                is_fatal,
            });
            if is_fatal {
                // The mixins see that the Body is gone, and bring its player back.
                ctx.despawn(fighter)?;
                let team = shot.side.team as usize % 2;
                ctx.update(self.board, |board| board.standing.kills[team] += 1)?;
            }
        }
        Ok(())
    }
}

/// Sits over the battle, whose world stays on screen.
#[construct]
pub struct Results {
    ticks: u32,
}

impl FlowState for Results {
    const REQUIRES: Requirements = Requirements::WORLD.session();
}

#[construct]
impl Results {
    fn post_initialize(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let winner = standing(ctx).leader();
        match ctx.find::<Tournament>().filter(|_| !ctx.is_loading()) {
            Some(id) => ctx.call(id, |tournament, ctx| tournament.end_round(ctx, winner))?,
            None => Ok(()),
        }
    }

    /// Shows for at least a second, and for ten at most.
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        self.ticks += 1;
        if self.ticks == 10 * tnx::TICK_RATE
            || (self.ticks > tnx::TICK_RATE && anyone_confirms(ctx))
        {
            let next = LEVELS[Tournament::record(ctx).rounds as usize % LEVELS.len()];
            ctx.travel(Travel::to::<Battle>().level(next))?;
        }
        Ok(())
    }
}
