//! The types and helpers that these tests share.

use tnx::Rng;
use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Health(pub i32);

#[component(local)]
#[derive(Default)]
pub struct Glow(pub i32);

#[entity]
#[derive(Default)]
pub struct Enemy {
    pub health: Health,
    pub transform: Transform,
    pub hitbox: Hitbox,
    pub glow: Glow,
}

#[entity]
#[derive(Default)]
pub struct Bullet {
    pub hitbox: Hitbox,
    pub transform: Transform,
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Rock {
    pub transform: Transform,
    pub hitbox: Hitbox,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Spark {
    pub transform: Transform,
    pub hitbox: Hitbox,
    pub glow: Glow,
}

#[entity]
#[derive(Default)]
pub struct Score {
    pub health: Health,
}

pub fn world() -> World {
    World::builder().build().unwrap()
}

pub fn at(x: i32, y: i32, z: i32) -> Vec3 {
    let [x, y, z] = [x, y, z].map(Fixed32::from_num);
    Vec3::new(x, y, z)
}

pub fn enemy(position: Vec3, radius: Fixed32) -> Enemy {
    Enemy {
        transform: Transform::at(position),
        hitbox: Hitbox::new(radius),
        ..Enemy::default()
    }
}

pub fn bullet(position: Vec3, radius: Fixed32) -> Bullet {
    Bullet {
        transform: Transform::at(position),
        hitbox: Hitbox::new(radius),
    }
}

/// Steps until a boundary has just passed.
pub fn pass_boundary(world: &mut World) {
    world.step();
    while world.tick() % tnx::PHYSICS_DIVISOR != 1 {
        world.step();
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.range(0, items.len() as u32) as usize]
}

/// Any number, and often one of the extremes.
pub fn extreme(rng: &mut Rng) -> Fixed32 {
    let any = rng.next_u32() as i32;
    Fixed32::from_bits(pick(rng, &[any, any, any >> 8, i32::MIN, i32::MAX, 0]))
}
