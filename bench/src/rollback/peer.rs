//! The same correction in bevy_ggrs: load a frame, then advance and save each one since. These are
//! the schedules that its session runs, without the session's own work.

// The derive must name this bevy_ecs, not the newer one that the other benchmarks use.
use bevy::ecs as bevy_ecs;
use bevy::prelude::{App, ChildOf, Component, Entity, MinimalPlugins, Query};
use bevy_ggrs::prelude::{Rollback, RollbackApp};
use bevy_ggrs::{
    AdvanceWorld, GgrsComponentSnapshots, GgrsResourceSnapshots, LoadWorld, RollbackFrameCount,
    RollbackOrdered, SaveWorld, SnapshotPlugin,
};
use tnx::{Dt, Fixed32, Look, Transform, Vec3};

use crate::measure::seconds;
use crate::scenes::{SPIN, drift, grid};

/// All that changes, as one component, since each has a snapshot of its own.
#[derive(Component, Clone, Copy)]
struct Moving(Transform, Vec3);

/// It never changes, so it is not rolled back.
#[derive(Component)]
struct Appearance(#[expect(dead_code, reason = "it is there to be drawn")] Look);

fn swarm(mut entities: Query<&mut Moving>, frame: bevy::prelude::Res<RollbackFrameCount>) {
    let dt = Dt::new(1, frame.0 as u64);
    entities.iter_mut().for_each(|entity| {
        let Moving(transform, velocity) = entity.into_inner();
        drift(&mut transform.position, velocity, dt);
        transform.rotation = transform.rotation.integrate(SPIN, dt);
    });
}

pub fn correction_seconds(count: usize, depth: usize, reached: usize) -> f64 {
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
        (
            Moving(Transform::at(position), velocity),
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
            .map(|entity| entity.0)
    };
    let expected = last(world);

    let time = seconds(|| {
        world.insert_resource(RollbackFrameCount(0));
        world.run_schedule(LoadWorld);
        for entity in entities.iter().step_by(count / reached) {
            world
                .get_mut::<Moving>(*entity)
                .expect("a restored entity")
                .1
                .z += Fixed32::ONE;
        }
        advance(world);
    });
    assert_eq!(
        last(world),
        expected,
        "an entity that was not pushed must end where it did"
    );
    time
}
