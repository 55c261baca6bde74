//! The arena sample, played with no window.

use tnx::prelude::*;
use tnx::{Recorder, Replay};

use crate::arena_game::battle::{Battle, standing};
use crate::arena_game::fighters::Fighter;
use crate::arena_game::menus::{Menu, QUIT};
use crate::arena_game::tournament::Tournament;
use crate::arena_game::{Controls, MAX_PLAYERS, autoplay, flow, headline};
use crate::game::{players, run, tap};

fn arena(people: u32, window: u64) -> World {
    let mut world = World::builder()
        .capacity(256)
        .local_capacity(256)
        .rollback(window)
        .build()
        .unwrap();
    world.declare_input::<Controls>(MAX_PLAYERS).unwrap();
    world.wait_for_levels(true);
    world.declare_flow(flow()).unwrap();
    (0..people).for_each(|_| _ = world.join("").unwrap());
    world
}

fn play_for_everyone(world: &mut World) {
    // Axes are sampled no more often than this.
    if world.tick().is_multiple_of(8) {
        for player in players(world) {
            let controls = autoplay(world, player);
            world.send_actions(player, &controls).unwrap();
        }
    }
}

#[test]
fn one_player_or_eight_go_from_the_menu_to_the_second_level() {
    for (people, fighters) in [(1, 2), (8, 8)] {
        let mut world = arena(people, 0);
        let mut screens = Vec::new();
        while world.level() != Some("pillars") {
            let screen = format!(
                "{} {}",
                world.states().join("+"),
                world.level().unwrap_or("-")
            );
            if screens.last() != Some(&screen) {
                assert!(world.states().len() < 2 || standing(&world).kills.contains(&5));
                screens.push(screen);
            }
            play_for_everyone(&mut world);
            run(&mut world, 1);
            assert!(world.tick() < 30_000, "{}", headline(&world));
        }
        assert_eq!(
            screens,
            ["Menu -", "Lobby lobby", "Battle pit", "Battle+Results pit"]
        );
        assert_eq!(
            (Tournament::record(&world).rounds, world.count::<Fighter>()),
            (1, fighters)
        );
    }
}

#[test]
fn a_recording_of_it_plays_again_under_the_sync_test() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arena");
    let mut world = arena(3, 0);
    let mut recorder = Recorder::create(&path, &world).unwrap();
    while standing(&world).kills == [0; 2] {
        play_for_everyone(&mut world);
        recorder.step(&mut world).unwrap();
    }
    recorder.finish().unwrap();
    let mut viewer = arena(0, 8);
    let mut sync_test = SyncTest::default();
    let mut replay = Replay::open(&path, &mut viewer).unwrap();
    replay.seek(&mut viewer, world.tick() - 100).unwrap();
    while !replay.has_ended() {
        (replay.step_with(&mut viewer, |world| sync_test.step(world))).unwrap();
    }
    assert_eq!((viewer.hash(), viewer.len()), (world.hash(), world.len()));
}

#[test]
fn keys_and_a_pad_alone_start_a_battle_join_it_pause_it_and_leave() {
    let mut world = arena(0, 0);
    for control in [Control::Enter, Control::B, Control::Enter] {
        tap(&mut world, control, 0);
        run(&mut world, 3);
    }
    run(&mut world, 1030);
    assert!(world.is_in::<Battle>());
    tap(&mut world, Control::PadSouth, 1);
    run(&mut world, 3);
    assert_eq!(
        (players(&world), world.count::<Fighter>()),
        (vec![0, 1, 7], 3)
    );

    tap(&mut world, Control::Escape, 0);
    run(&mut world, 1);
    assert!(world.is_paused() && headline(&world).starts_with("paused"));
    tap(&mut world, Control::Q, 0);
    world.idle();
    run(&mut world, 3);
    assert!(world.is_in::<Battle>() && !players(&world).contains(&0));
    world.request(1, Request::Choose(QUIT)).unwrap();
    run(&mut world, 3);
    assert!(world.is_in::<Menu>() && world.is_empty() && world.find::<Tournament>().is_none());
    assert_eq!(players(&world), [1]);
}

#[test]
fn a_bot_takes_over_from_the_last_opponent_who_leaves() {
    let mut world = arena(2, 0);
    world.travel(Travel::to::<Battle>()).unwrap();
    run(&mut world, 2);
    world.leave(1).unwrap();
    run(&mut world, 1);
    let teams: Vec<_> = world.souls().iter().filter_map(Soul::team).collect();
    assert_eq!((players(&world), teams), (vec![0, 7], vec![0, 1]));
    assert_eq!(world.count::<Fighter>(), 2);
}
