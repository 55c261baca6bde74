//! What reaches sound and particles: each thing once, however often its tick runs.

use tnx::netcode::Netcode;
use tnx::prelude::*;

use crate::game::*;

/// Runs a frame, and gives its news of shots.
fn frame(world: &mut World) -> Vec<(u32, Status)> {
    world.scalar_update();
    world
        .notices::<Shot>()
        .iter()
        .map(|notice| (notice.event.0, notice.status))
        .collect()
}

/// Runs ten ticks, in which player 0 does these deeds on ticks 2 and 5.
fn play(world: &mut World, deeds: [u32; 2]) {
    for tick in world.tick()..10 {
        let due = [2, 5].iter().position(|due| *due == tick);
        world
            .send_actions(
                0,
                &due.map_or(Orders::idle(), |at| deed(deeds[at], Vec3::X)),
            )
            .unwrap();
        world.step();
    }
}

#[test]
fn an_event_is_predicted_once_and_then_confirmed_or_retracted() {
    let (mut world, _) = start(World::builder().rollback(16), 3);
    play(&mut world, [0, 1]);
    assert_eq!(
        frame(&mut world),
        [(0, Status::Predicted), (1, Status::Predicted)]
    );
    let undone = world.notices::<Shot>()[1];

    world
        .correct_inputs([(5, 0, Orders::idle()), (7, 1, deed(4, Vec3::X))])
        .unwrap();
    assert_eq!(
        frame(&mut world),
        [(1, Status::Retracted), (4, Status::Predicted)]
    );
    assert_eq!((world.notices::<Shot>()[0].id, undone.tick), (undone.id, 5));

    (0..16).for_each(|_| world.step());
    assert_eq!(
        frame(&mut world),
        [(0, Status::Confirmed), (4, Status::Confirmed)]
    );
    assert_eq!(frame(&mut world), []);
}

#[test]
fn stepping_again_after_a_rollback_repeats_no_event_and_stopping_retracts() {
    let (mut world, _) = start(World::builder().rollback(16), 3);
    play(&mut world, [0, 1]);
    frame(&mut world);
    world.rollback_to(1).unwrap();
    play(&mut world, [0, 1]);
    assert_eq!(frame(&mut world), []);
    world.rollback_to(4).unwrap();
    assert_eq!(frame(&mut world), [(1, Status::Retracted)]);
}

#[test]
fn an_event_that_is_undone_before_any_frame_is_never_told() {
    let (mut world, _) = start(World::builder().rollback(16), 3);
    play(&mut world, [0, 1]);
    world.correct_inputs([(2, 0, Orders::idle())]).unwrap();
    assert_eq!(frame(&mut world), [(1, Status::Predicted)]);
}

#[test]
fn without_history_an_event_is_confirmed_at_once() {
    let (mut world, _) = start(World::builder(), 3);
    play(&mut world, [0, 1]);
    assert_eq!(
        frame(&mut world)[..2],
        [(0, Status::Predicted), (0, Status::Confirmed)]
    );
}

#[test]
fn a_replay_spawns_only_the_particles_that_are_new() {
    let (mut world, _) = start(World::builder().rollback(16), 3);
    play(&mut world, [8, 8]);
    world.replay_all_from(0).unwrap();
    assert_eq!(world.count::<Ember>(), 2);
    world.correct_inputs([(2, 1, deed(8, Vec3::X))]).unwrap();
    world.replay_all_from(0).unwrap();
    assert_eq!(world.count::<Ember>(), 3);
}
