//! The players' Bodies. They walk and strike in the thick of it.

use super::soldiers::{REACH, Soldier, Wound};
use super::{COLORS, Controls, IDLE, STRIKE, WALK, facing};
use tnx::prelude::*;
use tnx::{Animator, Team};

pub const HEALTH: i32 = 2000;

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Champion {
    pub health: i32,
    pub is_striking: bool,
    pub swing: Timer,
}

#[entity]
#[derive(Default)]
pub struct Hero {
    pub transform: Transform,
    pub look: Look,
    pub animator: Animator,
    pub hitbox: Hitbox,
    pub team: Team,
    pub collider: Collider,
    pub character: Character,
    pub champion: Champion,
}

#[entity]
impl Hero {
    /// Each enemy in reach hurts. A few heroes look for those sooner than 100,000 soldiers would for a hero.
    #[every(64)]
    fn pre_physics(&mut self, tick: &Tick) {
        for _ in tick.enemies::<Soldier>(self.transform.position, REACH + fx!(1), self.team) {
            self.champion.health -= 1;
        }
    }

    fn post_physics(&mut self, tick: &Tick) {
        self.champion.swing.advance(tick.dt());
        let pace = self.character.walk.length() / 8;
        self.animator.blend(IDLE, WALK, pace, tick.number());
        if self.champion.is_striking && !self.champion.swing.is_running() {
            self.champion.swing = Timer::once(160);
            self.animator.play_layer(STRIKE.once(), tick.number());
            for foe in tick
                .enemies::<Soldier>(self.transform.position, fx!(3.5), self.team)
                .take(8)
            {
                tick.send(foe.handle(), Wound(20));
            }
        }
        if self.champion.health <= 0 || self.transform.position.y < fx!(-20) {
            tick.despawn(tick.handle());
        }
    }
}

impl Hero {
    pub fn new(team: Team, transform: Transform) -> Self {
        let mut hero = Self {
            transform,
            team,
            collider: Collider::capsule(fx!(0.7), fx!(3.6)),
            ..Self::default()
        };
        (hero.look.mesh, hero.look.scale) = (model!("hero.glb"), Vec3::splat(fx!(1.8)));
        hero.look.color = COLORS[usize::from(team.0)].lerp(Color::hex(0xffffff), fx!(0.4));
        hero.champion.health = HEALTH;
        hero
    }
}

/// A player's hero, while they have one.
pub fn of(ctx: &Context, player: u32) -> Option<(Handle<Hero>, Hero)> {
    let handle = ctx.soul(player)?.body()?.typed()?;
    Some((handle, ctx.get(handle)?))
}

/// `stick` has a player's axes along X and Z.
pub fn steer(ctx: &mut Context, player: u32, stick: Vec3, is_striking: bool) -> tnx::Result<()> {
    let Some((handle, _)) = of(ctx, player) else {
        return Ok(());
    };
    ctx.update(handle, |hero| {
        hero.character.walk = stick.clamp_length_max(fx!(1)) * 8;
        hero.champion.is_striking = is_striking;
        if stick != Vec3::ZERO {
            hero.transform.rotation = facing(stick);
        }
    })
}

/// The camera, which is each machine's own.
#[construct]
#[derive(Default)]
pub struct Director {
    #[local]
    target: Vec3,
    /// From -1, for the whole vale, to 1.
    #[local]
    zoom: Fixed32,
}

#[construct]
impl Director {
    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let player = ctx.local_souls().next().map_or(0, Soul::player);
        let drawn = of(ctx, player).and_then(|(hero, _)| ctx.drawn_transform(hero));
        self.target = drawn.map_or(self.target, |drawn| drawn.position);
        let notches = ctx.input::<Controls>(player).zoom.value() * ctx.dt().seconds() * 64;
        self.zoom = (self.zoom + notches / 10).clamp(fx!(-1), fx!(1));
        let far = fx!(1) - self.zoom;
        let distance = fx!(20) + far * far * far * 60;
        ctx.show(Camera::orbit(
            self.target,
            distance,
            Angle::ZERO,
            Angle::from_degrees(fx!(18) + far * far * 10),
        ))
    }
}
