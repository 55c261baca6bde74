//! The players' Bodies, and the balls that they shoot.

use super::{Controls, MAX_PLAYERS, stack};
use tnx::prelude::*;
use tnx::{Animator, Clip};

const IDLE: Clip = Clip::new("Idle", fx!(2));
const WALK: Clip = Clip::new("Walk", fx!(0.5));

pub const COLORS: [u32; MAX_PLAYERS as usize] = [
    0x2f7fe0, 0xe0457b, 0x8e5be8, 0xf2f2f2, 0x25b35a, 0xff8c32, 0x30343c, 0x35d0e0,
];

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Clock {
    /// A gunner's reload, or a ball's life.
    pub timer: Timer,
}

#[entity]
#[derive(Default)]
pub struct Gunner {
    pub transform: Transform,
    pub look: Look,
    pub animator: Animator,
    pub collider: Collider,
    pub character: Character,
    pub clock: Clock,
}

#[entity]
#[derive(Default)]
pub struct Ball {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub collider: Collider,
    pub body: RigidBody,
    pub clock: Clock,
}

#[entity]
impl Ball {
    #[every(8)]
    fn post_physics(&mut self, tick: &Tick) {
        if self.clock.timer.advance(tick.dt()) {
            tick.despawn(tick.handle());
        }
    }
}

#[event]
pub struct Fired(pub Vec3);

impl Gunner {
    pub fn new(player: u32, transform: Transform) -> Self {
        let mut gunner = Self {
            transform,
            collider: Collider::capsule(fx!(0.5), fx!(2)),
            ..Self::default()
        };
        gunner.look.mesh = model!("gunner.glb");
        gunner.look.color = Color::hex(COLORS[player as usize]);
        gunner.character.gravity_scale = fx!(2);
        gunner
    }

    /// A ball that will pass through `target`, if nothing is in its way.
    fn shot_at(&self, target: Vec3) -> Ball {
        const SPEED: Fixed32 = fx!(42);
        let muzzle = self.transform.position + Vec3::Y * fx!(0.6);
        let way = (target - muzzle).normalize();
        let range = target.distance(muzzle);
        let lift = Vec3::Y * (fx!(4.9) * range.min(fx!(60)) / SPEED);
        let mut ball = Ball {
            transform: Transform::at(muzzle + way * fx!(1.2)),
            material: Material::glowing(fx!(0.6)),
            collider: Collider::sphere(fx!(0.4)),
            body: RigidBody::dynamic(fx!(1.5)).with_velocity(way * SPEED + lift),
            ..Ball::default()
        };
        (ball.look.mesh, ball.look.scale) = (Mesh::Sphere, ball.collider.size);
        ball.look.color = self.look.color;
        // It moves more than its radius in each step.
        ball.body.continuous = true;
        ball.clock.timer = Timer::once_seconds(fx!(5));
        ball
    }
}

/// A player's gunner, while they have one.
pub fn of(ctx: &Context, player: u32) -> Option<(Handle<Gunner>, Gunner)> {
    let handle = ctx.soul(player)?.body()?.typed()?;
    Some((handle, ctx.get(handle)?))
}

/// The direction along the ground from the middle of the yard to a place.
pub fn outward(place: Vec3) -> Vec3 {
    let way = place.with_y(fx!(0)).normalize_or_zero();
    if way == Vec3::ZERO { Vec3::Z } else { way }
}

/// Walks and fires. Forward is toward the middle, so right goes round it.
pub fn steer(ctx: &mut Context, player: u32) -> tnx::Result<()> {
    let Some((handle, mut gunner)) = of(ctx, player) else {
        return Ok(());
    };
    let controls: Controls = ctx.input(player);
    let here = gunner.transform.position;
    if here.y < fx!(-20) {
        return ctx.despawn(handle);
    }
    let back = outward(here);
    let push = Vec3::Y.cross(back) * controls.right.value() - back * controls.forward.value();
    gunner.character.walk = push.clamp_length_max(fx!(1)) * 8;
    gunner.transform.rotation = Quat::from_rotation_y(Angle::atan2(back.x, back.z));
    gunner
        .animator
        .play(if push == Vec3::ZERO { IDLE } else { WALK }, ctx.tick());
    if controls.jump.pressed() {
        gunner.character.jump = fx!(9.5);
    }
    gunner.clock.timer.advance(ctx.dt());
    if controls.fire.held() && !gunner.clock.timer.is_running() {
        let highest = || stack::raised(ctx).max_by_key(|place| place.y);
        // Input may come from anyone, so it is kept within the yard.
        let target = controls.target.or_else(highest).unwrap_or(Vec3::Y);
        let target = target.clamp(Vec3::splat(fx!(-900)), Vec3::splat(fx!(900)));
        gunner.clock.timer = Timer::once_seconds(fx!(0.3));
        ctx.spawn(gunner.shot_at(target))?;
        ctx.emit(Fired(here));
    }
    ctx.update(handle, |own| *own = gunner)
}
