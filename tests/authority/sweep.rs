//! The sweep marks, and only the capture clears.

use tnx::prelude::*;
use tnx::{Stage, SweepData, SyncSweep};

use crate::game::*;

#[test]
fn one_sweep_follows_every_hook_and_comes_just_before_the_capture() {
    let last = [Stage::AuthorityHooks, Stage::SyncSweep, Stage::SyncCapture];
    let (earlier, end) = Stage::PLAN.split_at(Stage::PLAN.len() - last.len());
    assert_eq!(end, last);
    assert!(!earlier.iter().any(|stage| last.contains(stage)));
    let position = |stage| earlier.iter().position(|it| *it == stage).unwrap();
    assert!(position(Stage::Orders) < position(Stage::EntitiesPrePhysics));
}

#[test]
fn two_sweeps_mark_twice_and_the_capture_clears_the_dirt() {
    let mut world = standalone();
    edit(&mut world, |board| {
        board.score.update(|it| *it = 1);
        board.chat.last.update(|it| *it = 2);
    });
    assert_eq!(SyncSweep::of(&world), SyncSweep::default());
    assert_eq!(SyncSweep::sweep(&mut world), 1);
    edit(&mut world, |board| board.chat.lines.push(3));
    assert_eq!(SyncSweep::sweep(&mut world), 2);
    let counted = SyncSweep::of(&world);
    assert_eq!(
        (counted.marked_state_count, counted.marked_list_count),
        (2, 1)
    );

    SyncSweep::capture(&mut world);
    assert_eq!(
        (SyncSweep::sweep(&mut world), waiting(&mut world).len()),
        (0, 1)
    );
    world.step();
    let board = board(&world);
    assert_eq!((*board.score, &board.chat.lines[..]), (1, &[3][..]));
}

#[test]
fn a_capture_takes_only_what_a_sweep_has_marked() {
    let mut world = standalone();
    edit(&mut world, |board| board.score.update(|it| *it = 1));
    SyncSweep::capture(&mut world);
    assert!(waiting(&mut world).is_empty());
    steps(&mut world, 2);
    assert_eq!(*board(&world).score, 1);
}

#[test]
fn a_change_outlasts_the_ticks_that_are_not_captured() {
    let mut world = standalone();
    world.authority().unwrap().capture_every(8);
    edit(&mut world, |board| board.score.update(|it| *it = 1));
    steps(&mut world, 7);
    assert!(waiting(&mut world).is_empty());
    assert_eq!(SyncSweep::of(&world).marked_state_count, 7);
    steps(&mut world, 2);
    assert_eq!(*board(&world).score, 1);
    assert_eq!(SyncSweep::of(&world).marked_state_count, 8);
}

#[construct]
#[derive(Default)]
struct Hermit {
    thoughts: u32,
}

#[construct]
#[derive(Default)]
struct Landlord {
    tenant: Owned<Chat>,
}

#[test]
fn it_visits_only_networked_constructs() {
    let mut world = standalone();
    world.spawn_batch((0..1000).map(chest)).unwrap();
    for _ in 0..1000 {
        world.create(Hermit::default()).unwrap();
    }
    let landlords = [(); 3].map(|()| world.create(Landlord::default()).unwrap());
    world.destroy(landlords[1]).unwrap();
    world.step();
    assert_eq!(SyncSweep::of(&world).last_visited_count, 3);
}

#[test]
fn it_touches_only_what_it_declares() {
    assert_eq!(SyncSweep::ACCESS.reads, [SweepData::StagedChanges]);
    assert_eq!(SyncSweep::ACCESS.writes, [SweepData::Marks]);
    let mut world = standalone();
    edit(&mut world, |board| board.score.update(|it| *it = 1));
    let before = world.snapshot();
    assert_eq!([(); 2].map(|()| SyncSweep::sweep(&mut world)), [1, 1]);
    assert!(world.snapshot() == before && waiting(&mut world).is_empty());
}
