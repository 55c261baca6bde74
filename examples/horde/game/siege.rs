//! The rules. The horde waits until everyone is ready, and then comes in ever faster waves until the
//! team has no lives left.

use super::effects::Director;
use super::heroes::{self, Hero};
use super::{Controls, MAX_PLAYERS, bolts, ghouls};
use tnx::prelude::*;

const LIVES_EACH: u32 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Phase {
    #[default]
    Lobby,
    Wave,
    Lull,
    Defeat,
}

/// How the siege stands. It is a component, so that saves keep it.
#[component(tier = Temporal)]
#[derive(Default)]
pub struct Standing {
    pub phase: Phase,
    /// Runs out when the phase ends.
    pub clock: Timer,
    pub wave: i32,
    pub lives: u32,
    pub kills: [u32; MAX_PLAYERS as usize],
}

impl Standing {
    pub fn of(ctx: &Context) -> Self {
        let first = ctx.iter::<Scoreboard>().next();
        first.map(|(_, board)| board.standing).unwrap_or_default()
    }

    fn begin(&mut self, phase: Phase) {
        let seconds = if phase == Phase::Wave { 25 } else { 5 };
        (self.phase, self.clock) = (phase, Timer::once(seconds * tnx::TICK_RATE));
        self.wave += i32::from(phase == Phase::Wave);
    }

    fn horde_speed(self) -> Fixed32 {
        match self.phase {
            Phase::Lobby => fx!(0),
            Phase::Lull => fx!(-2),
            Phase::Wave | Phase::Defeat => fx!(1.5) + fx!(0.5) * self.wave,
        }
    }
}

#[entity]
#[derive(Default)]
pub struct Scoreboard {
    pub standing: Standing,
}

#[construct]
pub struct Siege {
    board: View<Scoreboard>,
    director: Owned<Director>,
}

impl FlowState for Siege {
    const REQUIRES: Requirements = Requirements::WORLD.level("plain").physics().session();
}

impl GameMode for Siege {
    /// Whoever joins late brings lives too, and may get the number of one who has left.
    fn player_joined(&mut self, ctx: &mut Context, player: u32) -> tnx::Result<()> {
        ctx.update(self.board, |Scoreboard { standing }| {
            standing.lives += LIVES_EACH;
            standing.kills[player as usize] = 0;
        })
    }

    fn player_died(&mut self, ctx: &mut Context, _: u32) -> tnx::Result<()> {
        ctx.update(self.board, |Scoreboard { standing }| {
            standing.lives = standing.lives.saturating_sub(1);
            if standing.lives == 0 && matches!(standing.phase, Phase::Wave | Phase::Lull) {
                standing.begin(Phase::Defeat);
            }
        })
    }
}

impl WithLobby for Siege {
    const WARM_UP: bool = true;

    fn countdown_finished(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let lives = LIVES_EACH * ctx.souls().len() as u32;
        ctx.update(self.board, |Scoreboard { standing }| {
            (standing.lives, standing.kills) = (lives, Default::default());
            standing.begin(Phase::Wave);
        })
    }
}

impl WithSpawnManagement for Siege {
    fn spawn_points(&self, _: &Context, _: &Soul) -> Vec<Transform> {
        let around = |eighth| Quat::from_rotation_y(Angle::from_degrees(fx!(45)) * eighth);
        let point = |eighth| around(eighth) * Vec3::new(fx!(0), fx!(2), fx!(11));
        (0..8).map(point).map(Transform::at).collect()
    }

    fn spawn_body(
        &mut self,
        ctx: &mut Context,
        player: u32,
        at: Transform,
    ) -> tnx::Result<EntityId> {
        // A landing clears some room.
        bolts::blast(ctx, at.position, fx!(9))?;
        Ok(ctx.spawn(Hero::new(player, at))?.into())
    }

    fn may_spawn(&self, ctx: &Context, _: &Soul) -> bool {
        Standing::of(ctx).phase != Phase::Defeat
    }
}

impl WithRespawn for Siege {}

#[construct]
impl Siege {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for player in 0..MAX_PLAYERS {
            if ctx.soul(player).is_some() && ctx.input::<Controls>(player).ready.pressed() {
                ctx.set_ready(player, true)?;
            }
            heroes::steer(ctx, player)?;
        }
        Ok(())
    }

    /// Runs 64 times a second.
    fn physics_step(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let mut standing = Standing::of(ctx);
        bolts::detonate(ctx, &mut standing.kills)?;
        ghouls::reinforce(ctx)?;
        if ctx.tick().is_multiple_of(64) {
            ghouls::inform(ctx, standing.horde_speed())?;
        }
        if standing.clock.advance(ctx.dt()) {
            match standing.phase {
                Phase::Wave => standing.begin(Phase::Lull),
                Phase::Lobby | Phase::Lull => standing.begin(Phase::Wave),
                Phase::Defeat => ctx.travel(Travel::to::<Self>())?,
            }
        }
        ctx.update(self.board, |board| board.standing = standing)
    }
}
