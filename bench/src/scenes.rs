//! The swarm and drift scenes, written as a game would write them.

use tnx::prelude::*;
use tnx::{Entity, Rng};

/// Radians a second about each axis.
pub const SPIN: Vec3 = Vec3::new(fx!(0), fx!(0.2), fx!(0.4));

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Motion {
    pub velocity: Vec3,
}

/// The part of a tick that both scenes share.
#[wide]
#[inline]
pub fn drift(position: &mut Vec3, velocity: &mut Vec3, dt: Dt) {
    *position += *velocity * dt;
    if position.x > fx!(50) {
        position.x = fx!(-50);
    }
    velocity.x *= fx!(0.98);
    velocity.y *= fx!(0.99);
}

#[entity]
#[derive(Default)]
pub struct Swarmer {
    pub transform: Transform,
    pub motion: Motion,
    pub look: Look,
}

#[entity]
impl Swarmer {
    fn pre_physics(&mut self, tick: &Tick) {
        drift(
            &mut self.transform.position,
            &mut self.motion.velocity,
            tick.dt(),
        );
        self.transform.rotation = self.transform.rotation.integrate(SPIN, tick.dt());
    }
}

#[entity]
#[derive(Default)]
pub struct Drifter {
    pub transform: Transform,
    pub motion: Motion,
    pub look: Look,
}

#[entity]
impl Drifter {
    fn pre_physics(&mut self, tick: &Tick) {
        drift(
            &mut self.transform.position,
            &mut self.motion.velocity,
            tick.dt(),
        );
    }
}

/// An entity of either scene.
pub trait Mover: Entity {
    /// Whether it turns.
    const SPINS: bool;
    fn new(position: Vec3, velocity: Vec3) -> Self;
    fn parts(&mut self) -> (&mut Transform, &mut Motion);
}

macro_rules! movers {
    ($($entity:ident: $spins:literal),*) => {$(
        impl Mover for $entity {
            const SPINS: bool = $spins;

            fn new(position: Vec3, velocity: Vec3) -> Self {
                let look = Look { scale: Vec3::splat(fx!(0.2)), ..Look::default() };
                Self { transform: Transform::at(position), motion: Motion { velocity }, look }
            }

            fn parts(&mut self) -> (&mut Transform, &mut Motion) {
                (&mut self.transform, &mut self.motion)
            }
        }
    )*};
}

movers!(Swarmer: true, Drifter: false);

/// The positions and velocities of `count` entities on a square grid 100 m across.
pub fn grid(count: usize) -> Vec<(Vec3, Vec3)> {
    let side = count.isqrt() as i32 + 1;
    let mut rng = Rng::new(1);
    let place = |cell: i32| fx!(100) * cell / side - fx!(50);
    let entities = (0..count as i32).map(|at| {
        let mut speed = || rng.range(fx!(2), fx!(20));
        (
            Vec3::new(place(at % side), fx!(0), place(at / side)),
            Vec3::new(speed(), -speed(), speed()),
        )
    });
    entities.collect()
}

/// A world of one scene.
pub struct Scene<E> {
    pub world: World,
    pub handles: Vec<Handle<E>>,
    velocities: Vec<Vec3>,
}

impl<E: Mover> Scene<E> {
    pub fn new(count: usize, settings: tnx::WorldBuilder) -> Self {
        let mut world = settings.capacity(1 << 21).build().expect("valid settings");
        let grid = grid(count);
        let entities = grid
            .iter()
            .map(|(position, velocity)| E::new(*position, *velocity));
        let handles = world.spawn_batch(entities).expect("room for the scene");
        Self {
            world,
            handles,
            velocities: grid.into_iter().map(|(_, velocity)| velocity).collect(),
        }
    }

    /// Restores the velocities, which drag takes to nothing within two seconds.
    pub fn renew(&mut self) {
        for (handle, velocity) in self.handles.iter().zip(&self.velocities) {
            let renewed = self
                .world
                .update(*handle, |entity| entity.parts().1.velocity = *velocity);
            renewed.expect("a living entity");
        }
    }
}
