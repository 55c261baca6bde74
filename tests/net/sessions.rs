//! Prediction, the clock, and who comes and goes.

use std::time::Duration;

use tnx::Replay;
use tnx::net::session::{ClientSettings, Ending, ServerSettings};
use tnx::prelude::*;

use crate::game::{busy, skirmish, world};
use crate::rig::{PLAYERS, Rig, serve, serve_with};

#[test]
fn a_press_shows_at_once_at_home_and_is_never_repeated_elsewhere() {
    let mut game = serve();
    let [a, b] = [(); 2].map(|()| game.seat("rtt=200"));
    game.idle(200);
    game.press(a, |pad| pad.fire.set(true));
    game.idle(2);
    let shots = |world: &World| skirmish(world).shots[0];
    assert_eq!([&game.machines[a].world, &game.world].map(shots), [1, 0]);
    for _ in 0..300 {
        game.idle(1);
        assert_eq!(shots(&game.machines[a].world), 1);
        assert!(shots(&game.machines[b].world) <= 1);
    }
    assert_eq!(shots(&game.machines[b].world), 1);
    assert!(game.machines[b].client.stats().rollbacks > 0);
    game.assert_in_sync(&[a, b]);
}

#[test]
fn every_tap_counts_once_through_twenty_percent_loss() {
    let mut game = serve();
    let a = game.seat("rtt=300,jitter=20,loss=20,duplicate=10,reorder=10");
    game.idle(300);
    for _ in 0..40 {
        game.press(a, |pad| pad.fire.set(true));
        game.press(a, |_| ());
        game.idle(23);
    }
    game.idle(400);
    assert_eq!(skirmish(&game.world).shots[0], 40);
    let stats = game.machines[a].client.stats();
    assert!(
        stats.desyncs == 0 && stats.hashes_matched >= 10,
        "{stats:?}"
    );
    game.assert_in_sync(&[a]);
}

#[test]
fn a_drifting_clock_and_a_changing_delay_never_make_the_world_jump() {
    let mut game = serve();
    let a = game.seat("rtt=100,jitter=10");
    game.machines[a].drift = 0.004;
    game.idle(300);
    let lead = |game: &tnx::net::simulator::Simulator| {
        game.machines[a].world.tick() as i64 - game.world.tick() as i64
    };
    let undelayed = lead(&game);
    game.machines[a].client.set_input_delay(32);
    for _ in 0..5 * 512 {
        let before = game.machines[a].world.tick();
        game.idle(1);
        assert!(game.machines[a].world.tick() - before <= 2);
    }
    // Half a round trip, a packet, and one to spare.
    assert!((26 + 16..26 + 32).contains(&undelayed), "{undelayed}");
    assert!((undelayed - 32 - lead(&game)).abs() <= 8, "{}", lead(&game));

    game.press(a, |pad| pad.fire.set(true));
    let took = game.until(|game| skirmish(&game.machines[a].world).shots[0] == 1);
    assert!((31..=35).contains(&took), "{took}");
}

#[test]
fn a_spectator_has_no_soul_and_never_guesses() {
    let mut game = serve_with(ServerSettings {
        players: vec![0],
        ..ServerSettings::default()
    });
    let watcher = game.join_with(
        ClientSettings {
            seats: 0,
            ..ClientSettings::default()
        },
        "rtt=80,loss=5",
    );
    (0..1000).for_each(|_| game.step(busy).unwrap());
    let machine = &game.machines[watcher];
    assert_eq!(machine.client.stats().rollbacks, 0);
    assert!((1..100).contains(&(game.world.tick() - machine.world.tick())));
    assert_eq!(game.world.souls().len(), 1);
    assert!(skirmish(&machine.world).shots[0] > 5);
    game.assert_in_sync(&[watcher]);
}

#[test]
fn a_client_cut_off_for_longer_than_the_window_resyncs_and_nobody_waits() {
    let mut game = serve();
    let [a, b] = [(); 2].map(|()| game.seat("rtt=60"));
    let outage = game.now..game.now + Duration::from_millis(3000);
    game.machines[a].up.settings.outages.push(outage.clone());
    game.machines[a].down.settings.outages.push(outage);
    let before = [
        game.world.tick(),
        game.machines[a].world.tick(),
        game.machines[b].world.tick(),
    ];
    game.idle(1500);
    assert_eq!(game.world.tick() - before[0], 1500);
    assert!(game.machines[a].world.tick() - before[1] <= 256);
    assert!(game.machines[b].world.tick() - before[2] >= 1490);

    game.until(|game| game.machines[a].world.tick() > game.world.tick());
    assert_eq!(
        [a, b].map(|at| game.machines[at].client.stats().snapshots),
        [2, 1]
    );
    game.assert_in_sync(&[a, b]);
}

#[test]
fn a_short_outage_needs_no_snapshot_and_loses_no_tap() {
    let mut game = serve();
    let a = game.seat("rtt=60");
    let outage = game.now..game.now + Duration::from_millis(900);
    game.machines[a].down.settings.outages.push(outage);
    game.idle(350);
    let standing = game.machines[a].world.tick();
    game.press(a, |pad| pad.fire.set(true));
    game.press(a, |_| ());
    game.idle(20);
    assert_eq!(game.machines[a].world.tick(), standing);
    game.idle(530);
    assert_eq!(skirmish(&game.world).shots[0], 1);
    assert!(game.machines[a].world.tick() > game.world.tick());
    assert_eq!(game.machines[a].client.stats().snapshots, 1);
    game.assert_in_sync(&[a]);
}

#[test]
fn a_client_that_only_the_server_gave_up_on_may_return() {
    let mut game = serve();
    let a = game.seat("rtt=20");
    let outage = game.now..game.now + Duration::from_millis(5200);
    game.machines[a].up.settings.outages.push(outage);
    let took = game.until(|game| game.machines[a].client.ending().is_some());
    assert!(took < 9 * 512, "it has timed out by itself");
    assert_eq!(game.machines[a].client.ending(), Some(&Ending::Silence));
}

#[test]
fn a_client_soon_finds_its_place_after_the_server_stalls() {
    let mut game = serve();
    let a = game.seat("rtt=20");
    for _ in 0..4 * 512 {
        game.now += tnx::TICK_PERIOD;
        game.step_client(a).unwrap();
    }
    let mut last = game.machines[a].world.tick();
    for _ in 0..6 * 512 {
        game.idle(1);
        let tick = game.machines[a].world.tick();
        assert!((last..=last + 64).contains(&tick));
        last = tick;
    }
    assert!(
        last < game.world.tick() + 64,
        "{last} {}",
        game.world.tick()
    );
    game.assert_in_sync(&[a]);
}

#[test]
fn one_who_vanishes_keeps_the_soul_for_the_grace_period_only() {
    let mut game = serve();
    let [a, b] = [(); 2].map(|()| game.seat("rtt=40"));
    game.press(a, |pad| pad.fire.set(true));
    game.idle(100);
    game.machines[a].is_frozen = true;
    game.machines[b].is_frozen = true;
    game.until(|game| game.world.souls().iter().all(Soul::is_away));

    // A stranger gets the free place, not one that is being kept.
    let c = game.seat("rtt=40");
    assert_eq!(game.machines[c].client.players(), [2]);
    let d = game.join_with(ClientSettings::default(), "rtt=40");
    assert!(game.ending_of(d).contains("full"));

    game.machines[a].is_frozen = false;
    game.reconnect(a).unwrap();
    game.until(|game| {
        game.machines[a].client.is_playing() && !game.world.soul(0).unwrap().is_away()
    });
    assert_eq!(game.machines[a].client.players(), [0]);
    assert!(skirmish(&game.world).shots[0] >= 1);

    game.until(|game| game.world.soul(1).is_none());
    game.assert_in_sync(&[a, c]);
}

#[test]
fn leaving_frees_the_place_at_once_and_a_kick_closes_the_connection() {
    let mut game = serve();
    let [a, b] = [(); 2].map(|()| game.seat("rtt=40"));
    let now = game.machines[a].now;
    game.machines[a].client.leave(now).unwrap();
    assert!(game.until(|game| game.world.soul(0).is_none()) < 30);
    game.world.leave(1).unwrap();
    assert!(game.ending_of(b).contains("removed"));
}

#[test]
fn a_request_and_two_players_on_one_client_reach_everyone() {
    let mut game = serve();
    let a = game.seat("rtt=40");
    let pair = game.join_with(
        ClientSettings {
            seats: 2,
            name: "Ada".into(),
            ..ClientSettings::default()
        },
        "rtt=90,loss=10",
    );
    game.until(|game| game.machines[pair].world.soul(2).is_some());
    assert_eq!(game.machines[pair].world.local_players(), [1, 2]);
    game.machines[pair]
        .world
        .request(2, Request::Ready(true))
        .unwrap();
    game.until(|game| game.machines[a].world.soul(2).is_some_and(Soul::is_ready));
    assert_eq!(game.world.soul(1).unwrap().name(), "Ada");
    (0..600).for_each(|_| game.step(busy).unwrap());
    assert!(skirmish(&game.world).shots.iter().all(|shots| *shots > 3));
    game.assert_in_sync(&[a, pair]);
}

#[test]
fn a_travel_happens_on_one_tick_everywhere_and_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("match.replay");
    let mut game = serve();
    let a = game.join_with(
        ClientSettings {
            record: Some(record.clone()),
            ..ClientSettings::default()
        },
        "rtt=150,loss=10",
    );
    let b = game.seat("rtt=30");
    (0..700).for_each(|_| game.step(busy).unwrap());
    game.press(b, |pad| pad.travel.set(true));
    game.until(|game| skirmish(&game.world).shots == [0; 3]);
    game.until(|game| game.world.tick() % 128 == 0);
    (0..512).for_each(|_| game.step(busy).unwrap());
    let tick = game.world.tick();
    let hash = game.world.hash();
    game.idle(20);
    game.assert_in_sync(&[a, b]);
    assert_eq!(
        [a, b].map(|at| game.machines[at].client.stats().snapshots),
        [1, 1]
    );

    let now = game.machines[a].now;
    game.machines[a].client.leave(now).unwrap();
    let mut viewer = world(PLAYERS, 0);
    let mut replay = Replay::open(&record, &mut viewer).unwrap();
    assert!(*replay.ticks().start() < 700);
    while !replay.has_ended() {
        replay.step(&mut viewer).unwrap();
    }
    assert_eq!((viewer.tick(), viewer.hash()), (tick, hash));
}

#[test]
fn a_travel_to_a_new_session_ends_every_connection_and_all_may_join_afresh() {
    let mut game = serve();
    let [a, b] = [(); 2].map(|()| game.seat("rtt=80,loss=10"));
    game.idle(100);
    game.press(a, |pad| pad.disband.set(true));
    game.until(|game| {
        game.machines
            .iter()
            .all(|machine| machine.client.ending() == Some(&Ending::SessionOver))
    });
    assert!(game.world.souls().is_empty());
    game.press(a, |_| ());
    game.reconnect(b).unwrap();
    game.until(|game| game.machines[b].world.souls().len() == 1);
    assert_eq!(game.machines[b].client.players(), [0]);
    game.assert_in_sync(&[b]);
}

#[test]
fn a_draining_server_takes_nobody_new() {
    let mut game = serve();
    let a = game.seat("rtt=10");
    game.server.drain();
    let b = game.join_with(ClientSettings::default(), "rtt=10");
    assert!(game.ending_of(b).contains("shutting down"));
    game.assert_in_sync(&[a]);
}
