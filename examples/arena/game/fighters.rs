//! The Bodies, their bolts, and what a level is made of.

use super::{Controls, TEAM_COLORS};
use tnx::prelude::*;
use tnx::{Animator, Clip};

const IDLE: Clip = Clip::new("Idle", fx!(2));
const WALK: Clip = Clip::new("Walk", fx!(0.5));
const HALF_WIDTH: Fixed32 = fx!(15.2);
const HALF_DEPTH: Fixed32 = fx!(9.2);

/// A bolt has been fired. Events drive the sparks and the sound.
#[event]
pub struct Fired {
    pub position: Vec3,
}

/// A bolt has hit a fighter of this team.
#[event]
pub struct Struck {
    pub position: Vec3,
    pub team: u32,
    pub is_fatal: bool,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Side {
    pub team: u32,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Motion {
    pub velocity: Vec3,
    /// A fighter's reload, or a bolt's flight.
    pub timer: Timer,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Vitals {
    pub health: u32,
    /// The way that it last moved, which is the way that it shoots.
    pub facing: Vec3,
}

#[entity]
#[derive(Default)]
pub struct Fighter {
    pub transform: Transform,
    pub look: Look,
    pub animator: Animator,
    pub hitbox: Hitbox,
    pub side: Side,
    pub motion: Motion,
    pub vitals: Vitals,
}

#[entity]
impl Fighter {
    fn pre_physics(&mut self, tick: &Tick) {
        let position = self.transform.position + self.motion.velocity * tick.dt();
        self.transform.position.x = position.x.clamp(-HALF_WIDTH, HALF_WIDTH);
        self.transform.position.z = position.z.clamp(-HALF_DEPTH, HALF_DEPTH);
        self.motion.velocity = self.motion.velocity.damp(fx!(8), tick.dt());
        self.motion.timer.advance(tick.dt());
    }
}

impl Fighter {
    pub const HEALTH: u32 = 3;
    pub const MESH: Mesh = model!("fighter.glb");
    const SPEED: Fixed32 = fx!(8);
    const RADIUS: Fixed32 = fx!(0.8);

    pub fn new(team: u32, at: Vec3) -> Self {
        let mut fighter = Self::default();
        fighter.transform.position = Vec3::new(at.x, Self::RADIUS, at.z);
        fighter.transform.rotation = Quat::from_rotation_y(Angle::atan2(at.x, fx!(0)));
        (fighter.look.mesh, fighter.look.scale) = (Self::MESH, Vec3::splat(fx!(1.6)));
        fighter.look.color = TEAM_COLORS[team as usize % 2];
        fighter.hitbox.radius = Self::RADIUS;
        fighter.side.team = team;
        fighter.vitals = Vitals {
            health: Self::HEALTH,
            facing: Vec3::new(-at.x, fx!(0), fx!(0)).normalize_or_zero(),
        };
        fighter
    }

    /// Says whether the hit was its last.
    pub fn take_hit(&mut self) -> bool {
        self.vitals.health = self.vitals.health.saturating_sub(1);
        self.vitals.health == 0
    }
}

/// Moves and fires a fighter, whether a person or a bot has made the controls.
pub fn steer(ctx: &mut Context, body: Handle<Fighter>, controls: Controls) -> tnx::Result<()> {
    let Some(mut fighter) = ctx.get(body) else {
        return Ok(());
    };
    let push = Vec3::new(controls.right.value(), fx!(0), -controls.up.value());
    let is_walking = push.length() > fx!(0.2);
    fighter
        .animator
        .play(if is_walking { WALK } else { IDLE }, ctx.tick());
    if is_walking {
        fighter.motion.velocity = push.clamp_length_max(fx!(1)) * Fighter::SPEED;
        fighter.vitals.facing = push.normalize();
        fighter.transform.rotation = Quat::from_rotation_y(Angle::atan2(-push.x, -push.z));
    }
    let here = fighter.transform.position;
    if let Some(pillar) = ctx
        .nearest::<Pillar>(here, fx!(4))
        .and_then(|hit| ctx.get(hit.handle))
    {
        let centre = pillar.transform.position;
        let apart = pillar.hitbox.radius + Fighter::RADIUS;
        let away = Vec3::new(here.x - centre.x, fx!(0), here.z - centre.z);
        fighter.transform.position +=
            away.normalize_or_zero() * (apart - away.length()).max(fx!(0));
    }
    if controls.fire.held() && !fighter.motion.timer.is_running() {
        fighter.motion.timer = Timer::once_seconds(fx!(0.35));
        ctx.spawn(Bolt::from(fighter))?;
        ctx.emit(Fired { position: here });
    }
    ctx.update(body, |own| *own = fighter)
}

#[entity]
#[derive(Default)]
pub struct Bolt {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub light: PointLight,
    pub hitbox: Hitbox,
    pub side: Side,
    pub motion: Motion,
}

#[entity]
impl Bolt {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.motion.velocity * tick.dt();
        if self.motion.timer.advance(tick.dt()) {
            tick.despawn(tick.handle());
        }
    }
}

impl From<Fighter> for Bolt {
    fn from(shooter: Fighter) -> Self {
        Self {
            transform: shooter.transform,
            look: Look {
                mesh: Mesh::Sphere,
                scale: Vec3::new(fx!(0.4), fx!(0.4), fx!(1)),
                color: shooter.look.color,
            },
            material: Material::glowing(fx!(4)),
            light: PointLight {
                color: shooter.look.color,
                brightness: fx!(4),
                range: fx!(5),
            },
            hitbox: Hitbox { radius: fx!(0.25) },
            side: shooter.side,
            motion: Motion {
                velocity: shooter.vitals.facing * 24,
                timer: Timer::once_seconds(fx!(0.6)),
            },
        }
    }
}

/// Stops fighters and bolts.
#[entity]
#[derive(Default)]
pub struct Pillar {
    pub transform: Transform,
    pub look: Look,
    pub hitbox: Hitbox,
}

/// Where a team's fighters appear.
#[entity]
#[derive(Default)]
pub struct SpawnPad {
    pub transform: Transform,
    pub look: Look,
    pub side: Side,
}

/// The floor and the walls. They are only looked at, so they are local.
#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Scenery {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
}
