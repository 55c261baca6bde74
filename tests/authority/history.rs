//! Replays repeat records, and never stage anything twice.

use tnx::netcode::{Netcode, Role};
use tnx::prelude::*;
use tnx::{Recorder, Replay};

use crate::game::*;

/// Stages something in most ticks: from the ordinary hook, the authority's, and between steps.
fn stir(world: &mut World) {
    let tick = world.tick() as u32;
    say(world, tick % 3);
    if tick % 4 == 1 {
        world.authority().unwrap().spawn(chest(tick)).unwrap();
        edit(world, |board| board.score.update(move |it| *it = tick));
    }
    post(world, move |board, authority| {
        board.ranks.push(tick);
        let first = authority.iter::<Chest>().next();
        match first {
            Some((handle, _)) if tick.is_multiple_of(7) => authority.despawn(handle),
            Some((handle, _)) => authority.update(handle, |it| it.stock.count += 1),
            None => authority.emit(Notice(tick)),
        }
    });
}

fn plain_run(ticks: usize) -> Vec<u64> {
    let mut world = standalone();
    let step = |_| {
        stir(&mut world);
        world.step();
        world.hash()
    };
    (0..ticks).map(step).collect()
}

#[test]
fn the_sync_test_passes_and_changes_nothing() {
    let mut world = standalone();
    let mut test = SyncTest::default();
    for hash in plain_run(60) {
        stir(&mut world);
        test.step(&mut world).unwrap();
        assert_eq!(world.hash(), hash);
    }
    assert_eq!((board(&world).runs, faults(&mut world).len()), (60, 0));
}

#[test]
fn a_replay_between_steps_neither_loses_nor_repeats_a_change() {
    let mut world = standalone();
    for hash in plain_run(60) {
        stir(&mut world);
        let tick = world.tick();
        if tick > 0 {
            world.replay_all_from(tick.saturating_sub(11)).unwrap();
        }
        world.step();
        assert_eq!(world.hash(), hash, "tick {tick}");
    }
    assert_eq!(board(&world).runs, 60);
}

#[test]
fn a_corrected_input_does_not_change_what_the_authority_has_decided() {
    let mut world = standalone();
    steps(&mut world, 2);
    say(&mut world, 1);
    world.step();
    say(&mut world, 0);
    steps(&mut world, 3);
    world.correct_inputs([(2, 0, pad(2))]).unwrap();
    steps(&mut world, 3);
    assert_eq!(board(&world).chat.lines[..], [1]);
}

#[test]
fn a_rollback_across_commits_goes_on_as_the_first_run_did() {
    let hashes = plain_run(40);
    for target in [8, 11, 16, 18, 27] {
        let mut world = standalone();
        for _ in 0..30 {
            stir(&mut world);
            world.step();
        }
        // What is staged in the discarded future must not survive.
        edit(&mut world, |board| board.ranks.push(999));
        world.authority().unwrap().emit(Notice(999)).unwrap();
        world.rollback_to(target).unwrap();
        assert_eq!(world.hash(), hashes[target as usize - 1]);
        for hash in &hashes[target as usize..] {
            stir(&mut world);
            world.step();
            assert_eq!(world.hash(), *hash, "from {target} at {}", world.tick());
        }
    }
}

#[test]
fn a_rollback_into_a_carry_over_sends_the_rest_again() {
    let mut world = standalone();
    let mut authority = world.authority().unwrap();
    (0..20_000).for_each(|at| authority.emit(Notice(at)).unwrap());
    steps(&mut world, 8);
    let hash = world.hash();
    for target in [0, 2, 1] {
        world.rollback_to(target).unwrap();
        steps(&mut world, 8 - target as usize);
        assert_eq!(world.hash(), hash);
    }
    assert!(board(&world).notices.iter().copied().eq(0..20_000));
}

#[test]
fn a_restoring_drops_what_was_staged_for_the_old_state() {
    let mut world = standalone();
    let snapshot = world.snapshot();
    edit(&mut world, |board| board.ranks.push(1));
    world.step();
    edit(&mut world, |board| board.ranks.push(2));
    world.authority().unwrap().spawn(chest(3)).unwrap();
    world.restore(&snapshot).unwrap();
    steps(&mut world, 3);
    assert_eq!((board(&world).ranks.len(), world.count::<Chest>()), (0, 0));
}

#[test]
fn a_recording_holds_the_records_and_plays_without_the_hook() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut world = standalone();
    let mut recorder = Recorder::create(&file, &world).unwrap().hash_every(1);
    for _ in 0..50 {
        stir(&mut world);
        recorder.step(&mut world).unwrap();
    }
    recorder.finish().unwrap();

    let mut viewer = empty_world(Role::Standalone);
    let mut replay = Replay::open(&file, &mut viewer).unwrap();
    while !replay.has_ended() {
        edit(&mut viewer, |board| board.ranks.push(999));
        viewer.authority().unwrap().spawn(chest(999)).unwrap();
        replay.step(&mut viewer).unwrap();
    }
    assert_eq!((viewer.hash(), board(&viewer).runs), (world.hash(), 0));
    steps(&mut viewer, 3);
    assert!(!board(&viewer).ranks.contains(&999));
    assert!(viewer.iter::<Chest>().all(|(_, it)| it.label.0 != 999));
}
