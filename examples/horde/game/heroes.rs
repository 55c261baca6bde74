//! The players' Bodies. They walk, jump and fire, and ghouls bite them.

use super::bolts::Bolt;
use super::{Controls, MAX_PLAYERS, facing, on_ground};
use tnx::prelude::*;
use tnx::{Animator, Clip};

const IDLE: Clip = Clip::new("Idle", fx!(2));
const WALK: Clip = Clip::new("Walk", fx!(0.5));

pub const HEALTH: i32 = 100;
pub const COLORS: [u32; MAX_PLAYERS as usize] = [
    0x38b6ff, 0xff5a8a, 0xffd23f, 0xb57bff, 0xff8c32, 0x3ff0d0, 0xffffff, 0xff4040,
];

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Vitals {
    pub health: i32,
    pub reload: Timer,
}

#[entity]
#[derive(Default)]
pub struct Hero {
    pub transform: Transform,
    pub look: Look,
    pub animator: Animator,
    pub hitbox: Hitbox,
    pub collider: Collider,
    pub character: Character,
    pub vitals: Vitals,
}

#[event]
pub struct Fired(pub Vec3);

#[event]
pub struct Bitten(pub Vec3);

#[effect]
pub struct Bite;

#[entity]
impl Hero {
    #[receive]
    fn bitten(&mut self, _: Bite, tick: &Tick) {
        self.vitals.health -= 2;
        tick.emit(Bitten(self.transform.position));
    }

    fn post_physics(&self, tick: &Tick) {
        if self.vitals.health <= 0 || self.transform.position.y < fx!(-20) {
            tick.despawn(tick.handle());
        }
    }
}

impl Hero {
    pub fn new(player: u32, transform: Transform) -> Self {
        let mut hero = Self {
            transform,
            collider: Collider::capsule(fx!(0.5), fx!(2)),
            ..Self::default()
        };
        hero.look.mesh = model!("hero.glb");
        hero.look.color = Color::hex(COLORS[player as usize]);
        hero.vitals.health = HEALTH;
        hero
    }
}

fn handle_of(ctx: &Context, player: u32) -> Option<Handle<Hero>> {
    ctx.soul(player)?.body()?.typed()
}

/// A player's hero, while they have one.
pub fn of(ctx: &Context, player: u32) -> Option<(Handle<Hero>, Hero)> {
    let handle = handle_of(ctx, player)?;
    Some((handle, ctx.get(handle)?))
}

pub fn steer(ctx: &mut Context, player: u32) -> tnx::Result<()> {
    let Some(handle) = handle_of(ctx, player) else {
        return Ok(());
    };
    let controls = ctx.input::<Controls>(player);
    let dt = ctx.dt();
    let now = ctx.tick();
    let shot = ctx.update(handle, |hero| {
        hero.character.walk = on_ground(controls.right, controls.up) * 7;
        hero.animator.play(
            if hero.character.walk == Vec3::ZERO {
                IDLE
            } else {
                WALK
            },
            now,
        );
        if controls.jump.pressed() {
            hero.character.jump = fx!(7);
        }
        let aim = on_ground(controls.aim_right, controls.aim_up);
        if aim.length() > fx!(0.2) {
            hero.transform.rotation = facing(aim);
        }
        hero.vitals.reload.advance(dt);
        (controls.fire.held() && !hero.vitals.reload.is_running()).then(|| {
            hero.vitals.reload = Timer::once_seconds(fx!(0.125));
            Bolt::new(player, hero)
        })
    })?;
    if let Some(bolt) = shot {
        ctx.spawn(bolt)?;
        ctx.emit(Fired(bolt.transform.position));
    }
    Ok(())
}
