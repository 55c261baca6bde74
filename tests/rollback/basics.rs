//! The window, its errors, its memory, and what a rollback restores.

use tnx::netcode::Netcode;
use tnx::prelude::*;
use tnx::{Error, Replayed};

use crate::game::*;

fn run(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| world.step());
}

#[test]
fn a_rollback_keeps_the_calls_before_its_step_and_discards_the_rest() {
    for before in 0..10 {
        let (mut world, _) = start(World::builder().rollback(32), 3);
        run(&mut world, before);
        let kept = world.spawn(grunt(Vec3::X)).unwrap();
        let hash = world.hash();
        world.step();
        let discarded = world.spawn(grunt(Vec3::Y)).unwrap();
        world.despawn(kept).unwrap();
        run(&mut world, 11);

        world.rollback_to(before).unwrap();
        assert_eq!((world.tick(), world.hash()), (before, hash));
        assert_eq!(
            (world.get(kept), world.get(discarded)),
            (Some(grunt(Vec3::X)), None)
        );
        world.step();
        assert_eq!(world.spawn(grunt(Vec3::Y)).unwrap(), discarded);
    }
}

#[test]
fn a_tick_outside_the_window_is_an_error_that_changes_nothing() {
    let (mut world, _) = start(World::builder().rollback(16), 3);
    run(&mut world, 45);
    let hash = world.hash();
    assert_eq!(
        world.rollback_to(28).unwrap_err().to_string(),
        "tick 28 cannot be reached: the earliest is 29, with a window of 16 ticks"
    );
    assert!(
        world
            .rollback_to(46)
            .unwrap_err()
            .to_string()
            .contains("has not run yet")
    );
    assert!(world.rollback_to(u64::MAX).is_err());
    let shot = deed(0, Vec3::X);
    assert!(matches!(
        world.correct_inputs([(40, 0, shot), (45, 0, shot)]),
        Err(Error::OutOfReach { tick: 45, .. })
    ));
    assert!(
        world
            .correct_inputs([(40, 0, shot), (41, PLAYERS, shot)])
            .is_err()
    );
    assert_eq!(
        world.correct_inputs([(40, 0, Orders::idle())]).unwrap(),
        Replayed::default()
    );
    world.replay_all_from(29).unwrap();
    assert_eq!(world.hash(), hash);

    world.confirm(40).unwrap();
    assert!(world.rollback_to(39).is_err() && world.rollback_to(40).is_ok());
}

#[test]
fn without_rollback_there_is_no_history() {
    let (mut world, _) = start(World::builder(), 3);
    run(&mut world, 9);
    assert_eq!(world.history_bytes(), 0);
    assert!(
        world
            .rollback_to(8)
            .unwrap_err()
            .to_string()
            .contains("keeps no history")
    );
    assert!(World::builder().rollback(4097).build().is_err());
    assert!(
        World::builder()
            .rollback(8)
            .deterministic(false)
            .build()
            .is_err()
    );
}

#[test]
fn history_holds_only_what_changes_and_stops_growing() {
    let bytes_after = |active: bool, ticks| {
        let (mut world, grunts) = start(World::builder().rollback(64), 2048);
        grunts
            .iter()
            .for_each(|grunt| world.set_flags(*grunt, Flags::ACTIVE, active).unwrap());
        run(&mut world, ticks);
        world.history_bytes()
    };
    let still = bytes_after(false, 80);
    let moving = bytes_after(true, 80);
    assert!(still * 3 < moving * 2, "{still} and {moving}");
    assert_eq!(bytes_after(false, 160), still);
}

#[test]
fn a_correction_runs_only_what_it_may_have_reached() {
    let (mut world, _) = start(World::builder().rollback(32), 2000);
    run(&mut world, 30);
    let replayed = world.correct_inputs([(11, 0, deed(1, Vec3::X))]).unwrap();
    assert!(
        replayed.ticks == 22 && (1..40).contains(&replayed.entities),
        "{replayed:?}"
    );
    let gust = world.correct_inputs([(11, 0, deed(9, Vec3::X))]).unwrap();
    assert_eq!(gust.entities, world.count::<Grunt>());
}

#[test]
fn one_mispredicted_spawn_or_despawn_shifts_few_other_handles() {
    let handles_after = |mispredicted: Orders| {
        let (mut world, _) = start(World::builder(), 100);
        for tick in 0..400 {
            world
                .send_actions(
                    0,
                    &if tick % 2 == 0 {
                        deed(3, Vec3::X)
                    } else {
                        Orders::idle()
                    },
                )
                .unwrap();
            world
                .send_actions(
                    1,
                    &if tick == 3 {
                        mispredicted
                    } else {
                        Orders::idle()
                    },
                )
                .unwrap();
            world.step();
        }
        world
            .construct(world.find::<Captain>().unwrap())
            .unwrap()
            .targets
            .clone()
    };
    let expected = handles_after(Orders::idle());
    // A despawn, and a construct with an entity of its own.
    for mispredicted in [2, 6] {
        let shifted = handles_after(deed(mispredicted, Vec3::X))
            .iter()
            .zip(&expected)
            .filter(|(a, b)| a != b)
            .count();
        assert!(expected.len() == 1100 && shifted <= 40, "{shifted}");
    }
}

#[test]
fn local_data_does_not_roll_back() {
    let (mut world, grunts) = start(World::builder().rollback(32), 3);
    let ember = world.spawn(Ember::default()).unwrap();
    run(&mut world, 12);
    world.update(grunts[0], |grunt| grunt.shine.0 = 7).unwrap();
    world.rollback_to(3).unwrap();
    assert_eq!(
        (
            world.get(grunts[0]).unwrap().shine.0,
            world.get(ember).unwrap().transform.position.y
        ),
        (7, fx!(12))
    );
}

#[test]
fn a_rollback_crosses_a_scene_load_but_a_correction_cannot() {
    let (mut world, _) = start(World::builder().rollback(32), 3);
    run(&mut world, 2);
    let earlier = world.hash();
    world.step();
    world
        .load_scene_str("more", "[[entity]]\ntype = \"Grunt\"")
        .unwrap();
    run(&mut world, 2);
    let later = world.hash();
    run(&mut world, 6);
    assert!(
        world
            .correct_inputs([(2, 0, deed(0, Vec3::X))])
            .unwrap_err()
            .to_string()
            .contains("a scene was loaded at tick 3")
    );
    world.rollback_to(5).unwrap();
    assert_eq!(world.hash(), later);
    world.rollback_to(2).unwrap();
    assert_eq!(world.hash(), earlier);
}
