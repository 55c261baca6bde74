//! A recording plays what was recorded, whatever became of the world or of the file.

use std::fs;

use tempfile::NamedTempFile;
use tnx::prelude::*;
use tnx::{Error, Recorder, Replay};

use crate::game::{Orders, PLAYERS, deed, grunt};
use crate::{empty_world, new_game, send_orders};

/// Records some ticks, and gives the hash at the start of each tick and after the last.
fn record(ticks: u64, hash_period: u64) -> (NamedTempFile, Vec<u64>) {
    let file = NamedTempFile::new().unwrap();
    let mut world = new_game(4);
    let recorder = Recorder::create(&file, &world).unwrap();
    let mut recorder = recorder.hash_every(hash_period).snapshot_every(27);
    let mut hashes = vec![world.hash()];
    for _ in 0..ticks {
        send_orders(&mut world);
        recorder.step(&mut world).unwrap();
        hashes.push(world.hash());
    }
    recorder.finish().unwrap();
    (file, hashes)
}

fn play_to_end(replay: &mut Replay, world: &mut World, hashes: &[u64]) {
    while !replay.has_ended() {
        world.send_actions(0, &deed(2, Vec3::X)).unwrap();
        replay.step(world).unwrap();
        assert_eq!(
            world.hash(),
            hashes[world.tick() as usize],
            "{}",
            world.tick()
        );
    }
}

#[test]
fn a_replay_ignores_live_input_and_seeks_to_any_tick() {
    let (file, hashes) = record(100, 10);
    let mut world = empty_world();
    let mut replay = Replay::open(&file, &mut world).unwrap();
    assert_eq!((replay.ticks(), replay.is_cut_off()), (0..=100, false));
    play_to_end(&mut replay, &mut world, &hashes);
    assert!(replay.step(&mut world).is_err() && replay.seek(&mut world, 101).is_err());
    assert_eq!(world.tick(), 100);
    for tick in (0..=100).map(|turn| turn * 37 % 101) {
        replay.seek(&mut world, tick).unwrap();
        assert_eq!(world.hash(), hashes[tick as usize]);
    }
    world.step();
    assert!(
        replay
            .step(&mut world)
            .unwrap_err()
            .to_string()
            .contains("`seek`")
    );
}

#[test]
fn a_difference_is_reported_at_the_first_recorded_hash_after_it() {
    for (period, expected) in [(1, (13, 14)), (10, (10, 20))] {
        let (file, _) = record(40, period);
        let mut world = empty_world();
        let mut replay = Replay::open(&file, &mut world).unwrap();
        replay.seek(&mut world, 13).unwrap();
        world.spawn(grunt(Vec3::ZERO)).unwrap();
        match (0..27).try_for_each(|_| replay.step(&mut world)) {
            Err(Error::Diverged { matched, tick, .. }) => assert_eq!((matched, tick), expected),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn one_of_an_earlier_version_plays_past_a_difference_and_takes_up_its_snapshots() {
    let (file, hashes) = record(60, 1);
    let mut world = empty_world();
    let mut bytes = fs::read(&file).unwrap();
    bytes[8] = 1;
    fs::write(&file, bytes).unwrap();
    let mut replay = Replay::open(&file, &mut world).unwrap();
    while !replay.has_ended() {
        if [13, 40].contains(&world.tick()) {
            world.spawn(grunt(Vec3::ZERO)).unwrap();
        }
        replay.step(&mut world).unwrap();
        let tick = world.tick();
        let is_apart = (14..27).contains(&tick) || (41..54).contains(&tick);
        assert_eq!(world.hash() != hashes[tick as usize], is_apart, "{tick}");
        assert_eq!(replay.departure(), (tick >= 14).then_some(14));
    }
}

#[test]
fn a_recording_cut_or_damaged_at_any_byte_plays_up_to_there() {
    let (file, hashes) = record(30, 6);
    let mut world = empty_world();
    let bytes = fs::read(&file).unwrap();
    let mut ends = vec![None];
    for at in 0..bytes.len() {
        let mut end_of = |bytes: &[u8], plays: bool| {
            fs::write(&file, bytes).unwrap();
            let mut replay = Replay::open(&file, &mut world).ok()?;
            assert!(replay.is_cut_off());
            if plays || ends.last() != Some(&Some(*replay.ticks().end())) {
                play_to_end(&mut replay, &mut world, &hashes);
            }
            Some(*replay.ticks().end())
        };
        let end = end_of(&bytes[..at], at % 64 == 0);
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        assert_eq!(end_of(&damaged, false), end, "at byte {at}");
        ends.push(end);
    }
    ends.dedup();
    assert_eq!(ends[1..], [0, 6, 12, 18, 24, 27, 30].map(Some));
}

#[test]
fn calls_corrections_and_rollbacks_between_steps_are_recorded() {
    let file = NamedTempFile::new().unwrap();
    let mut world = new_game(20);
    let mut hashes = Vec::new();
    let mut recorder = Recorder::create(&file, &world).unwrap().snapshot_every(16);
    for turn in 0..90 {
        match turn {
            0 | 9 => drop(world.spawn(grunt(Vec3::Z)).unwrap()),
            20 => drop(world.correct_inputs([(15, 0, deed(3, Vec3::X))]).unwrap()),
            50 | 53 => world.rollback_to(world.tick() - 7).unwrap(),
            _ => {}
        }
        hashes.truncate(world.tick() as usize);
        hashes.push(world.hash());
        send_orders(&mut world);
        recorder.step(&mut world).unwrap();
    }
    hashes.push(world.hash());
    drop(recorder);

    let mut world = empty_world();
    let mut replay = Replay::open(&file, &mut world).unwrap();
    assert_eq!((replay.ticks(), world.hash()), (0..=76, hashes[0]));
    play_to_end(&mut replay, &mut world, &hashes);
}

#[test]
fn an_idle_minute_takes_five_kilobytes() {
    let file = NamedTempFile::new().unwrap();
    let mut world = empty_world();
    let mut recorder = Recorder::create(&file, &world).unwrap();
    let start = file.as_file().metadata().unwrap().len();
    (0..60 * 512).for_each(|_| recorder.step(&mut world).unwrap());
    assert_eq!(file.as_file().metadata().unwrap().len() - start, 4804);
}

#[test]
fn another_game_or_format_is_refused_by_name() {
    let refusal = |path: &std::path::Path, players| {
        let mut world = World::builder().build().unwrap();
        world.declare_input::<Orders>(players).unwrap();
        Replay::open(path, &mut world).unwrap_err().to_string()
    };
    let other = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/match.replay");
    let cause = refusal(other.as_ref(), PLAYERS);
    assert!(cause.contains("this game lacks the"), "{cause}");
    let (file, _) = record(3, 1);
    assert!(refusal(file.path(), 1).contains("the input `Orders` differs"));
    let mut bytes = fs::read(&file).unwrap();
    bytes[8] = 9;
    fs::write(&file, bytes).unwrap();
    assert!(refusal(file.path(), PLAYERS).contains("has format 9"));
}
