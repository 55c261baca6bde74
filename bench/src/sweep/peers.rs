//! The scenes in bevy_ecs and hecs, with a component for each vector, as their users write them.

use std::ops::{AddAssign, IndexMut, Mul};

use bevy_ecs::prelude::{Component, QueryState};
use tnx::{Look, Vec3};

use super::Contender;
use crate::peer_code::{FixedStep, Step, at_full_width};
use crate::scenes::{Mover, SPIN, grid};

/// A choice of number types, and the scene's arithmetic in them.
trait Maths: 'static {
    type Vector: Copy + Send + Sync;
    type Rotation: Copy + Default + Send + Sync;
    /// What is computed once a tick.
    type Step: Copy;
    fn vector(value: Vec3) -> Self::Vector;
    fn step(tick: u64) -> Self::Step;
    fn drift(position: &mut Self::Vector, velocity: &mut Self::Vector, step: Self::Step);
    fn turn(rotation: &mut Self::Rotation, step: Self::Step);
}

struct Fixed;

#[derive(Clone, Copy)]
struct FixedRotation([i32; 4]);

impl Default for FixedRotation {
    fn default() -> Self {
        Self(FixedStep::NO_ROTATION)
    }
}

impl Maths for Fixed {
    type Vector = [i32; 3];
    type Rotation = FixedRotation;
    type Step = FixedStep;

    fn vector(value: Vec3) -> [i32; 3] {
        [value.x, value.y, value.z].map(FixedStep::number)
    }

    fn step(tick: u64) -> FixedStep {
        FixedStep::new(tick)
    }

    #[inline(always)]
    fn drift(position: &mut [i32; 3], velocity: &mut [i32; 3], step: FixedStep) {
        step.drift::<0>(&mut position[0], &mut velocity[0]);
        step.drift::<1>(&mut position[1], &mut velocity[1]);
        step.drift::<2>(&mut position[2], &mut velocity[2]);
    }

    #[inline(always)]
    fn turn(rotation: &mut FixedRotation, step: FixedStep) {
        rotation.0 = step.turn(rotation.0);
        if step.normalizes() {
            rotation.0 = FixedStep::normalize(rotation.0);
        }
    }
}

struct Floats<V>(V);

impl<V> Maths for Floats<V>
where
    V: From<[f32; 3]>
        + AddAssign
        + Mul<f32, Output = V>
        + Mul<Output = V>
        + IndexMut<usize, Output = f32>,
    V: Copy + Send + Sync + 'static,
{
    type Vector = V;
    type Rotation = glam::Quat;
    type Step = glam::Quat;

    fn vector(value: Vec3) -> V {
        [value.x, value.y, value.z].map(|axis| axis.to_num()).into()
    }

    fn step(_: u64) -> glam::Quat {
        glam::Quat::from_scaled_axis(Floats::<glam::Vec3>::vector(SPIN) / 512.0)
    }

    #[inline(always)]
    fn drift(position: &mut V, velocity: &mut V, _: glam::Quat) {
        *position += *velocity * (1.0 / 512.0);
        if position[0] > 50.0 {
            position[0] = -50.0;
        }
        *velocity = *velocity * V::from([0.98, 0.99, 1.0]);
    }

    #[inline(always)]
    fn turn(rotation: &mut glam::Quat, step: glam::Quat) {
        *rotation = step * *rotation;
    }
}

#[derive(Component)]
struct Position<M: Maths>(M::Vector);
#[derive(Component)]
struct Velocity<M: Maths>(M::Vector);
#[derive(Component)]
struct Rotation<M: Maths>(M::Rotation);
#[derive(Component)]
struct Appearance(#[expect(dead_code, reason = "it is there to be drawn")] Look);

type Bundle<M> = (Position<M>, Velocity<M>, Rotation<M>, Appearance);

fn bundles<M: Maths>(count: usize) -> (Vec<Bundle<M>>, Vec<M::Vector>) {
    let entities = grid(count).into_iter().map(|(position, velocity)| {
        let position = M::vector(position);
        let velocity = M::vector(velocity);
        (
            (
                Position(position),
                Velocity(velocity),
                Rotation(M::Rotation::default()),
                Appearance(Look::default()),
            ),
            velocity,
        )
    });
    entities.unzip()
}

struct Bevy<M: Maths> {
    world: bevy_ecs::world::World,
    drifting: QueryState<(&'static mut Position<M>, &'static mut Velocity<M>)>,
    turning: QueryState<(
        &'static mut Position<M>,
        &'static mut Velocity<M>,
        &'static mut Rotation<M>,
    )>,
    velocities: Vec<M::Vector>,
    tick: u64,
    spins: bool,
    /// Iterate whole slices, which marks changes in bulk and lets the compiler vectorise.
    contiguous: bool,
}

fn bevy<M: Maths>(count: usize, spins: bool, contiguous: bool) -> Box<dyn Contender> {
    let mut world = bevy_ecs::world::World::new();
    let (bundles, velocities) = bundles::<M>(count);
    world.spawn_batch(bundles);
    let drifting = world.query();
    let turning = world.query();
    Box::new(Bevy::<M> {
        world,
        drifting,
        turning,
        velocities,
        tick: 0,
        spins,
        contiguous,
    })
}

impl<M: Maths> Contender for Bevy<M> {
    fn renew(&mut self) {
        for ((_, mut velocity), new) in self
            .drifting
            .iter_mut(&mut self.world)
            .zip(&self.velocities)
        {
            velocity.0 = *new;
        }
    }

    fn step(&mut self) {
        let world = &mut self.world;
        let step = M::step(self.tick);
        at_full_width(
            #[inline(always)]
            || match (self.spins, self.contiguous) {
                (false, false) => {
                    self.drifting
                        .iter_mut(world)
                        .for_each(|(mut position, mut velocity)| {
                            M::drift(&mut position.0, &mut velocity.0, step);
                        })
                }
                (true, false) => self.turning.iter_mut(world).for_each(
                    |(mut position, mut velocity, mut rotation)| {
                        M::drift(&mut position.0, &mut velocity.0, step);
                        M::turn(&mut rotation.0, step);
                    },
                ),
                (false, true) => {
                    for (mut positions, mut velocities) in self
                        .drifting
                        .contiguous_iter_mut(world)
                        .expect("table storage")
                    {
                        for (position, velocity) in positions.iter_mut().zip(velocities.iter_mut())
                        {
                            M::drift(&mut position.0, &mut velocity.0, step);
                        }
                    }
                }
                (true, true) => {
                    for (mut positions, mut velocities, mut rotations) in self
                        .turning
                        .contiguous_iter_mut(world)
                        .expect("table storage")
                    {
                        for ((position, velocity), rotation) in positions
                            .iter_mut()
                            .zip(velocities.iter_mut())
                            .zip(rotations.iter_mut())
                        {
                            M::drift(&mut position.0, &mut velocity.0, step);
                            M::turn(&mut rotation.0, step);
                        }
                    }
                }
            },
        );
        self.tick += 1;
    }
}

struct Hecs<M: Maths> {
    world: hecs::World,
    velocities: Vec<M::Vector>,
    tick: u64,
    spins: bool,
}

fn hecs<M: Maths>(count: usize, spins: bool) -> Box<dyn Contender> {
    let mut world = hecs::World::new();
    let (bundles, velocities) = bundles::<M>(count);
    world.spawn_batch(bundles);
    Box::new(Hecs::<M> {
        world,
        velocities,
        tick: 0,
        spins,
    })
}

impl<M: Maths> Contender for Hecs<M> {
    fn renew(&mut self) {
        for (velocity, new) in self
            .world
            .query_mut::<&mut Velocity<M>>()
            .into_iter()
            .zip(&self.velocities)
        {
            velocity.0 = *new;
        }
    }

    fn step(&mut self) {
        let step = M::step(self.tick);
        at_full_width(
            #[inline(always)]
            || {
                if self.spins {
                    for (position, velocity, rotation) in
                        self.world
                            .query_mut::<(&mut Position<M>, &mut Velocity<M>, &mut Rotation<M>)>()
                    {
                        M::drift(&mut position.0, &mut velocity.0, step);
                        M::turn(&mut rotation.0, step);
                    }
                } else {
                    for (position, velocity) in self
                        .world
                        .query_mut::<(&mut Position<M>, &mut Velocity<M>)>()
                    {
                        M::drift(&mut position.0, &mut velocity.0, step);
                    }
                }
            },
        );
        self.tick += 1;
    }
}

/// Two forms of bevy_ecs in fixed point, four of it in floats, then two of hecs in floats.
pub fn all<E: Mover>(count: usize) -> [Box<dyn Contender>; 8] {
    type Packed = Floats<glam::Vec3>;
    type Aligned = Floats<glam::Vec3A>;
    [
        bevy::<Fixed>(count, E::SPINS, false),
        bevy::<Fixed>(count, E::SPINS, true),
        bevy::<Packed>(count, E::SPINS, false),
        bevy::<Packed>(count, E::SPINS, true),
        bevy::<Aligned>(count, E::SPINS, false),
        bevy::<Aligned>(count, E::SPINS, true),
        hecs::<Packed>(count, E::SPINS),
        hecs::<Aligned>(count, E::SPINS),
    ]
}
