//! Seeded sessions of joins, leaves, deaths and travels: each keeps the roster's rules, passes the
//! sync test, and plays again from its recording.

use std::collections::BTreeSet;

use tnx::netcode::Netcode;
use tnx::prelude::*;
use tnx::{Recorder, Replay, Rng};

use crate::game::*;

const TICKS: u64 = 400;

fn meddle(world: &mut World, rng: &mut Rng) {
    let player = rng.next_u32() % PLAYERS;
    let flag = rng.next_u32().is_multiple_of(2);
    match rng.next_u32() % 48 {
        0..=2 => _ = world.join("Ada"),
        3 => world.leave(player).unwrap(),
        4 => world.disconnect(player).unwrap(),
        5 if world.souls().len() < 3 => world.join_bot("").unwrap(),
        6 => world.request(player, Request::Spectate(flag)).unwrap(),
        7 => world.request(player, Request::Team(flag.into())).unwrap(),
        8..=14 => tap(world, Control::PadSouth, player),
        15 if flag => tap(world, Control::Escape, 0),
        _ => {}
    }
}

fn check_roster(world: &World) {
    let bodies: Vec<_> = world.souls().iter().filter_map(Soul::body).collect();
    assert_eq!(bodies.iter().collect::<BTreeSet<_>>().len(), bodies.len());
    let of_level = if world.level() == Some("glade") { 2 } else { 5 };
    let living = bodies.iter().filter(|body| world.contains(**body)).count();
    assert_eq!(
        world.count::<Pawn>(),
        of_level + living,
        "a Body has lost its Soul"
    );
    for soul in world.souls() {
        assert!(
            soul.body().is_none() || (soul.is_playing() && !soul.is_dead()),
            "{soul:?}"
        );
        assert_eq!(soul.team().is_none(), soul.is_spectator(), "{soul:?}");
    }
}

#[test]
fn a_whole_session_passes_the_sync_test_and_replays_and_seeks_across_its_travels() {
    let folder = tempfile::tempdir().unwrap();
    let mut travels = 0;
    for seed in 0..4 {
        let path = folder.path().join("session");
        let mut rng = Rng::new(seed);
        let mut world = started(flow(), 8);
        let mut sync_test = SyncTest::default();
        world.skip_to_session().unwrap();
        // The recording must hold whichever tick each load happens to end on.
        world.wait_for_levels(seed % 2 == 0);
        let mut recorder = Recorder::create(&path, &world).unwrap().snapshot_every(64);
        let mut seen = vec![(world.hash(), world.count::<Fern>())];
        for _ in 0..TICKS {
            meddle(&mut world, &mut rng);
            (recorder.step_with(&mut world, |world| sync_test.step(world))).unwrap();
            check_roster(&world);
            seen.push((world.hash(), world.count::<Fern>()));
        }
        recorder.finish().unwrap();
        travels += seen
            .windows(2)
            .filter(|pair| pair[0].1 != pair[1].1)
            .count();

        let mut viewer = started(flow(), 0);
        let mut replay = Replay::open(&path, &mut viewer).unwrap();
        for expected in &seen[1..] {
            replay.step(&mut viewer).unwrap();
            assert_eq!((viewer.hash(), viewer.count::<Fern>()), *expected);
        }
        for tick in [0, 300, 70, 399, 130] {
            replay.seek(&mut viewer, tick).unwrap();
            assert_eq!((viewer.hash(), viewer.count::<Fern>()), seen[tick as usize]);
        }
    }
    assert!(travels >= 4, "{travels}");
}

#[test]
fn a_correction_redoes_deaths_respawns_and_joins() {
    let mut act = Pad::default();
    act.act.set(true);
    let play = |press: Option<u64>| {
        let mut world = started(flow(), 64);
        world.skip_to_session().unwrap();
        for tick in 0..40 {
            world
                .send_actions(
                    0,
                    &if press == Some(tick) {
                        act
                    } else {
                        Pad::default()
                    },
                )
                .unwrap();
            if tick % 12 == 11 {
                world.join("").unwrap();
            }
            run(&mut world, 1);
        }
        world
    };
    let mut predicted = play(None);
    let actual = play(Some(9));
    assert_ne!(predicted.hash(), actual.hash());
    predicted.correct_inputs([(9, 0, act)]).unwrap();
    assert_eq!(
        (predicted.souls(), predicted.hash()),
        (actual.souls(), actual.hash())
    );
}
