//! The same correction in bevy_ggrs: load a frame, then advance and save each one since. These are
//! the schedules that its session runs, without the session's own work. A frame is 8 ticks, so it
//! saves as often as tnx makes a keyframe.

// The derive must name this bevy_ecs, not the newer one that the other benchmarks use.
use bevy::ecs as bevy_ecs;
use bevy::prelude::{App, ChildOf, Component, Entity, MinimalPlugins, Query};
use bevy_ggrs::prelude::{Rollback, RollbackApp};
use bevy_ggrs::{
    AdvanceWorld, GgrsComponentSnapshots, GgrsResourceSnapshots, LoadWorld, RollbackFrameCount,
    RollbackOrdered, SaveWorld, SnapshotPlugin,
};
use tnx::{Fixed32, Look, Vec3};

use crate::measure::{median, seconds};
use crate::peer_code::{self, FixedStep, Step, at_full_width};
use crate::scenes::grid;

const TICKS_A_FRAME: usize = 8;

/// All that changes, as one component, since each has a snapshot of its own.
#[derive(Component, Clone, Copy)]
struct Moving(peer_code::Entity<FixedStep>);

/// It never changes, so it is not rolled back.
#[derive(Component)]
struct Appearance(#[expect(dead_code, reason = "it is there to be drawn")] Look);

fn swarm(mut entities: Query<&mut Moving>, frame: bevy::prelude::Res<RollbackFrameCount>) {
    for tick in 0..TICKS_A_FRAME {
        let step = FixedStep::new((frame.0 as usize * TICKS_A_FRAME + tick) as u64);
        at_full_width(
            #[inline(always)]
            || {
                entities
                    .iter_mut()
                    .for_each(|own| own.into_inner().0.step(step))
            },
        );
    }
}

/// The median of so many corrections, each `ticks` back. It runs every entity, however few are `reached`.
pub fn correction_seconds(count: usize, ticks: usize, reached: usize, rounds: usize) -> f64 {
    peer_code::check_fixed_step();
    let depth = ticks / TICKS_A_FRAME;
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SnapshotPlugin))
        .add_systems(AdvanceWorld, swarm);
    app.rollback_component_with_copy::<Moving>();
    app.update();
    let world = app.world_mut();
    world
        .resource_mut::<GgrsComponentSnapshots<Moving>>()
        .set_depth(depth + 1);
    world
        .resource_mut::<GgrsComponentSnapshots<Entity>>()
        .set_depth(depth + 1);
    world
        .resource_mut::<GgrsComponentSnapshots<ChildOf>>()
        .set_depth(depth + 1);
    world
        .resource_mut::<GgrsResourceSnapshots<RollbackOrdered>>()
        .set_depth(depth + 1);
    let bundles = grid(count).into_iter().map(|(position, velocity)| {
        let bits = |own: Vec3| [own.x, own.y, own.z].map(FixedStep::number);
        (
            Moving(peer_code::Entity {
                position: bits(position),
                velocity: bits(velocity),
                rotation: FixedStep::NO_ROTATION,
            }),
            Appearance(Look::default()),
            Rollback,
        )
    });
    let entities: Vec<Entity> = bundles.map(|bundle| world.spawn(bundle).id()).collect();
    world.flush();

    let advance = |world: &mut bevy::prelude::World| {
        for frame in 1..=depth {
            world.insert_resource(RollbackFrameCount(frame as i32));
            world.run_schedule(AdvanceWorld);
            world.run_schedule(SaveWorld);
        }
    };
    world.run_schedule(SaveWorld);
    advance(world);
    let last = |world: &bevy::prelude::World| {
        world
            .get::<Moving>(entities[count - 1])
            .map(|entity| (entity.0.position, entity.0.rotation))
    };
    let expected = last(world);

    let mut correct = || {
        world.insert_resource(RollbackFrameCount(0));
        world.run_schedule(LoadWorld);
        for entity in entities.iter().step_by(count / reached) {
            world
                .get_mut::<Moving>(*entity)
                .expect("a restored entity")
                .0
                .velocity[2] += Fixed32::ONE.to_bits();
        }
        advance(world);
    };
    let time = median((0..rounds).map(|_| seconds(&mut correct)).collect());
    assert_eq!(
        last(world),
        expected,
        "an entity that was not pushed must end where it did"
    );
    time
}
