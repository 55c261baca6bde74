//! The scenes in bevy_ecs with a component for each number, which lays them out as tnx does.

use bevy_ecs::prelude::{Component, World};
use tnx::{Look, Vec3};

use super::Contender;
use crate::peer_code::{Step, at_full_width};
use crate::scenes::grid;

#[derive(Component)]
struct Position<S: Step + Send + Sync, const AXIS: usize>(S::Number);
#[derive(Component)]
struct Velocity<S: Step + Send + Sync, const AXIS: usize>(S::Number);
#[derive(Component)]
struct Rotation<S: Step + Send + Sync, const PART: usize>(S::Number);
#[derive(Component)]
struct Appearance(#[expect(dead_code, reason = "it is there to be drawn")] Look);

struct Columns<S> {
    world: World,
    velocities: Vec<Vec3>,
    tick: u64,
    systems: Vec<System<S>>,
}

/// A pass over some columns, with its query prepared.
type System<S> = Box<dyn FnMut(&mut World, S)>;

pub fn bevy<S: Step + Send + Sync>(count: usize, spins: bool) -> Box<dyn Contender> {
    let mut world = World::new();
    let entities = grid(count);
    world.spawn_batch(entities.iter().map(|(position, velocity)| {
        let [px, py, pz] = [position.x, position.y, position.z].map(S::number);
        let [vx, vy, vz] = [velocity.x, velocity.y, velocity.z].map(S::number);
        let [x, y, z, w] = S::NO_ROTATION;
        (
            (
                Position::<S, 0>(px),
                Position::<S, 1>(py),
                Position::<S, 2>(pz),
            ),
            (
                Velocity::<S, 0>(vx),
                Velocity::<S, 1>(vy),
                Velocity::<S, 2>(vz),
            ),
            (
                Rotation::<S, 0>(x),
                Rotation::<S, 1>(y),
                Rotation::<S, 2>(z),
                Rotation::<S, 3>(w),
            ),
            Appearance(Look::default()),
        )
    }));
    let mut systems = vec![
        drift::<S, 0>(&mut world),
        drift::<S, 1>(&mut world),
        drift::<S, 2>(&mut world),
    ];
    if spins {
        systems.push(rotate(&mut world, |_| true, S::turn));
        systems.push(rotate(&mut world, S::normalizes, |_, own| {
            S::normalize(own)
        }));
    }
    Box::new(Columns::<S> {
        world,
        velocities: entities.into_iter().map(|(_, velocity)| velocity).collect(),
        tick: 0,
        systems,
    })
}

impl<S: Step + Send + Sync> Columns<S> {
    fn renew_axis<const AXIS: usize>(&mut self) {
        let mut query = self.world.query::<&mut Velocity<S, AXIS>>();
        for (mut own, new) in query.iter_mut(&mut self.world).zip(&self.velocities) {
            own.0 = S::number([new.x, new.y, new.z][AXIS]);
        }
    }
}

/// Change detection is bypassed: it would write a tick beside each number, and so double the stores.
fn drift<S: Step + Send + Sync, const AXIS: usize>(world: &mut World) -> System<S> {
    let mut query = world.query::<(&mut Position<S, AXIS>, &mut Velocity<S, AXIS>)>();
    Box::new(move |world, step| {
        let tables = query.contiguous_iter_mut(world);
        for (mut positions, mut velocities) in tables.expect("table storage") {
            let positions = positions.bypass_change_detection();
            let velocities = velocities.bypass_change_detection();
            at_full_width(
                #[inline(always)]
                move || {
                    for (position, velocity) in positions.iter_mut().zip(velocities) {
                        step.drift::<AXIS>(&mut position.0, &mut velocity.0);
                    }
                },
            );
        }
    })
}

fn rotate<S: Step + Send + Sync>(
    world: &mut World,
    is_due: fn(S) -> bool,
    change: impl Fn(S, [S::Number; 4]) -> [S::Number; 4] + Copy + 'static,
) -> System<S> {
    let mut query = world.query::<(
        &mut Rotation<S, 0>,
        &mut Rotation<S, 1>,
        &mut Rotation<S, 2>,
        &mut Rotation<S, 3>,
    )>();
    Box::new(move |world, step| {
        if !is_due(step) {
            return;
        }
        let tables = query.contiguous_iter_mut(world);
        for (mut x, mut y, mut z, mut w) in tables.expect("table storage") {
            let first = (x.bypass_change_detection().iter_mut()).zip(y.bypass_change_detection());
            let second = (z.bypass_change_detection().iter_mut()).zip(w.bypass_change_detection());
            at_full_width(
                #[inline(always)]
                move || {
                    for ((x, y), (z, w)) in first.zip(second) {
                        [x.0, y.0, z.0, w.0] = change(step, [x.0, y.0, z.0, w.0]);
                    }
                },
            );
        }
    })
}

impl<S: Step + Send + Sync> Contender for Columns<S> {
    fn renew(&mut self) {
        self.renew_axis::<0>();
        self.renew_axis::<1>();
        self.renew_axis::<2>();
    }

    fn step(&mut self) {
        let step = S::new(self.tick);
        for system in &mut self.systems {
            system(&mut self.world, step);
        }
        self.tick += 1;
    }
}
