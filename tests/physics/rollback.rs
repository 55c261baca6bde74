//! Every rollback and correction against a plain, uninterrupted run, bit for bit.

use tnx::Rng;
use tnx::netcode::{Netcode, Role};
use tnx::prelude::*;

use crate::stage::*;
use crate::yard::*;

const PROPS: usize = 10;

fn idle(tick: u64) -> Will {
    will(tick, Deed::Nothing, 0)
}

/// The script that does one deed, on tick `due`.
fn only(due: u64, deed: Deed) -> impl Fn(u64) -> Will + Copy {
    move |tick| {
        if tick == due {
            will(tick, deed, 5)
        } else {
            idle(tick)
        }
    }
}

#[test]
fn a_rollback_from_and_to_each_phase_matches_with_a_spawn_or_a_despawn_at_each() {
    // 9 and 8 share no factor, so the true deeds fall on each phase too.
    let script = |tick: u64| match tick % 18 {
        0 => will(tick, Deed::SpawnBody, tick as u32),
        9 => will(tick, Deed::DespawnBody, tick as u32),
        _ => idle(tick),
    };
    let plain = plain_run(PROPS, 8 * 17, script);
    let mut world = start(small().rollback(32), PROPS);
    // Each tick is returned to from one phase, and in 64 ticks every pair has come up.
    for to in 0..128 {
        let deed = [Deed::SpawnBody, Deed::DespawnBody][to as usize / 64];
        for tick in to..to + 9 + to / 8 % 8 {
            let is_due = tick == to + (to / 8 + to) % 8;
            let deed = if is_due { deed } else { Deed::Nothing };
            play(&mut world, will(tick, deed, 1000 + tick as u32));
        }
        world.rollback_to(to).unwrap();
        assert_eq!(world.hash(), plain[to as usize], "back at {to}");
        play(&mut world, script(to));
        assert_eq!(world.hash(), plain[to as usize + 1], "after {to}");
    }
}

#[test]
fn each_change_inside_the_window_is_undone_and_redone() {
    let untouched = plain_run(PROPS, 72, idle);
    for deed in DEEDS {
        let script = only(21, deed);
        let changed = plain_run(PROPS, 72, script);
        assert_ne!(changed[72], untouched[72], "{deed:?} does nothing");

        let mut world = start(small().rollback(64), PROPS);
        (0..50).for_each(|tick| play(&mut world, script(tick)));
        assert_eq!(world.hash(), changed[50], "{deed:?} with history");
        world.correct_inputs([(21, 0, idle(21))]).unwrap();
        assert_eq!(world.hash(), untouched[50], "{deed:?} undone");
        (50..60).for_each(|tick| play(&mut world, idle(tick)));
        assert_eq!(world.hash(), untouched[60], "after {deed:?} undone");
        world.correct_inputs([(21, 0, script(21))]).unwrap();
        assert_eq!(world.hash(), changed[60], "{deed:?} redone");
        world.rollback_to(35).unwrap();
        (35..72).for_each(|tick| play(&mut world, idle(tick)));
        assert_eq!(world.hash(), changed[72], "after {deed:?} redone");
    }
}

/// `SEEDS=500` makes it thorough.
#[test]
fn random_mispredictions_end_as_the_true_input_does() {
    let seeds = std::env::var("SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (truth, rng) = (|tick| whim(tick, seed, 4), &mut Rng::new(seed));
        let plain = plain_run(PROPS, 500, truth);
        let mut world = start(small().rollback(64), PROPS);
        while world.tick() < 450 {
            let from = world.tick();
            let until = from + u64::from(rng.range(1, 48_u32));
            (from..until).for_each(|tick| play(&mut world, whim(tick, seed + 1000, 3)));
            // The truth arrives in two parts, as it does online.
            let middle = from + u64::from(rng.range(0, (until - from) as u32));
            for part in [from..middle, middle..until] {
                (world.correct_inputs(part.map(|tick| (tick, 0, truth(tick))))).unwrap();
            }
            let expected = plain[until as usize];
            assert_eq!(world.hash(), expected, "seed {seed}, {from}..{until}");
        }
    }
}

#[test]
fn falling_asleep_and_waking_inside_the_window_roll_back() {
    let stacked = |builder: WorldBuilder| {
        let mut world = floored(builder);
        let cubes = [0.5, 1.5, 2.5].map(|y| world.spawn(cube(v(0, y, 0))).unwrap());
        (world, cubes[2])
    };
    let act = |world: &mut World, top| {
        if world.tick() == 400 {
            assert!(sleeps(world, top));
            world.apply_impulse(top, Vec3::X * 2).unwrap();
        }
        world.step();
    };
    let (mut plain, top) = stacked(small());
    let (mut world, _) = stacked(small().rollback(128));
    for tick in 0..520 {
        act(&mut plain, top);
        act(&mut world, top);
        if tick % 50 == 49 {
            world.apply_impulse(top, Vec3::Z).unwrap();
            (0..30).for_each(|_| world.step());
            world.rollback_to(tick - 40).unwrap();
            (tick - 40..=tick).for_each(|_| act(&mut world, top));
        }
        assert_eq!(world.hash(), plain.hash(), "tick {tick}");
    }
}

/// When few are awake, a state keeps those apart from the rest. One that is read from a snapshot does not.
#[test]
fn a_few_awake_among_many_sleepers_hash_and_roll_back_as_any() {
    let crowded = |builder| {
        let mut world = start(builder, PROPS);
        let far = (0..200).map(|at| wall(v(at * 2, 0, 50), Vec3::ONE));
        world.spawn_batch(far.collect::<Vec<_>>()).unwrap();
        world
    };
    let (mut plain, mut world) = (crowded(small()), crowded(small().rollback(64)));
    let (truth, mut copy) = (|tick| whim(tick, 8, 3), empty(small()));
    for from in (0..400).step_by(40) {
        let ticks = from..from + 40;
        for tick in ticks.clone() {
            play(&mut plain, truth(tick));
            play(&mut world, whim(tick, 9, 3));
        }
        (world.correct_inputs(ticks.map(|tick| (tick, 0, truth(tick))))).unwrap();
        copy.restore(&world.snapshot()).unwrap();
        assert_eq!([world.hash(), copy.hash()], [plain.hash(); 2], "{from}");
    }
}

#[test]
fn a_correction_that_reaches_no_body_runs_no_physics() {
    for deed in [Deed::Whistle, Deed::Turn] {
        let script = only(5, deed);
        let mut world = start(small().rollback(64), PROPS);
        (0..60).for_each(|tick| play(&mut world, idle(tick)));
        let (before, steps) = (world.hash(), world.physics_stats().steps);
        world.correct_inputs([(5, 0, script(5))]).unwrap();
        assert_eq!((world.physics_stats().steps, steps), (8, 8), "{deed:?}");
        assert_ne!(world.hash(), before);
        (60..80).for_each(|tick| play(&mut world, idle(tick)));
        assert_eq!(world.hash(), plain_run(PROPS, 80, script)[80]);
    }
}

#[test]
fn a_correction_runs_physics_only_from_the_step_that_it_reaches() {
    let mut world = start(small().rollback(64), PROPS);
    (0..60).for_each(|tick| play(&mut world, idle(tick)));
    let late = [(5, Deed::Whistle), (43, Deed::SpawnBody)];
    (world.correct_inputs(late.map(|(tick, deed)| (tick, 0, will(tick, deed, 1))))).unwrap();
    assert_eq!(world.physics_stats().steps, 8 + 2);
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    // Enough bodies for each thread to get a share.
    let plain = plain_run(144, 120, |tick| whim(tick, 9, 3));
    for threads in [2, 5] {
        let mut world = start(small().threads(threads).rollback(32), 144);
        for tick in 0..120 {
            play(&mut world, whim(tick, 9, 3));
            if tick == 70 {
                world.replay_all_from(50).unwrap();
            }
        }
        assert_eq!(world.hash(), plain[120], "{threads} threads");
        let keeper = world.constructs::<Keeper>().next().unwrap().1;
        assert!(keeper.contacts > 100);
    }
}

#[test]
fn every_divisor_rolls_back() {
    for divisor in [1, 4, 32] {
        let builder = || small().physics_divisor(divisor);
        let mut plain = start(builder(), PROPS);
        (0..100).for_each(|tick| play(&mut plain, whim(tick, 1, 4)));
        let mut world = start(builder().rollback(64), PROPS);
        (0..100).for_each(|tick| play(&mut world, whim(tick, 1 + tick / 43, 4)));
        (world.correct_inputs((43..100).map(|tick| (tick, 0, whim(tick, 1, 4))))).unwrap();
        assert_eq!(world.hash(), plain.hash(), "divisor {divisor}");
    }
}

#[test]
fn the_sync_test_passes() {
    let (mut world, mut test) = (start(small().rollback(8), PROPS), SyncTest::default());
    for tick in 0..100 {
        world.send_actions(0, &whim(tick, 2, 2)).unwrap();
        test.step(&mut world).unwrap();
    }
}

#[test]
fn a_client_has_the_true_hash_at_a_keyframe_that_a_correction_has_crossed() {
    let truth = |tick| whim(tick, 3, 4);
    let plain = plain_run(PROPS, 150, truth);
    let mut world = start(small(), PROPS);
    (0..90).for_each(|tick| play(&mut world, truth(tick)));
    // As when a game goes online: Jolt's contacts have never been copied out.
    world.take_role(Role::Client, &[0]);
    world.keep_history(64);
    (90..150).for_each(|tick| play(&mut world, whim(tick, 4, 4)));
    assert_ne!(world.hash_at(128), Some(plain[128]));
    (world.correct_inputs((90..130).map(|tick| (tick, 0, truth(tick))))).unwrap();
    assert_eq!(world.hash_at(128), Some(plain[128]));
    assert_ne!(world.hash(), plain[150]);
}

/// It is the same with every compiler and CPU. It changes only with this game, or with a change to
/// the engine that also needs a new format of recordings.
#[test]
fn the_yard_has_its_golden_hash() {
    let mut world = start(small(), 48);
    (0..1024).for_each(|tick| play(&mut world, whim(tick, 0, 6)));
    let keeper = world.constructs::<Keeper>().next().unwrap().1;
    assert!(keeper.contacts > 100 && keeper.hits > 3);
    let hashes = [world.hash(), world.physics_fingerprint()];
    assert!(
        hashes == [0xb441de23c27f3785, 0xf790a9f3ab8b0cff],
        "the hashes are {hashes:#018x?}"
    );
}
