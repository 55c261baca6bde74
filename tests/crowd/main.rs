//! Entities that see each other, send effects, add to totals, and gain and lose components.

mod battle;
mod corrections;
mod effects;
mod searches;
mod statuses;

use tnx::WorldBuilder;
use tnx::prelude::*;

/// The plain hooks, and then each instruction set.
fn builders() -> impl Iterator<Item = WorldBuilder> {
    let wide = Simd::supported().into_iter();
    let wide = wide.map(|simd| World::builder().simd(simd));
    std::iter::once(World::builder().plain_hooks(true)).chain(wide)
}

fn step(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| world.step());
}

fn on_ground(x: i32, z: i32) -> Vec3 {
    Vec3::new(fx!(1) * x, fx!(0), fx!(1) * z)
}
