//! A file of each stored format, as a release wrote it. They stand for users' files, so none is ever
//! written again: a new format gets a new folder and tests of its own. `TNX_BLESS=1` writes only
//! files that are missing.

mod game;

use std::fs;
use std::path::PathBuf;

use game::{Ball, Controls, Keeper, Lamp, Match, Score, play, world};
use tnx::prelude::*;
use tnx::{Recorder, Replay};

/// The tick of the save and the snapshot. The recording goes on to `LAST`.
const MIDDLE: u64 = 395;
const LAST: u64 = 600;

/// Each format, and the hash of its snapshot in the release that wrote it.
const FORMATS: [(u32, u64); 2] = [(1, 0x2aa7d872fbf4217f), (2, 0xcce084cb06c63e83)];
const PRESENT: u32 = FORMATS[FORMATS.len() - 1].0;

fn kept(format: u32, name: &str) -> PathBuf {
    static BLESSING: std::sync::Once = std::sync::Once::new();
    let folder = |format| {
        PathBuf::from(format!(
            "{}/tests/formats/{format}",
            env!("CARGO_MANIFEST_DIR")
        ))
    };
    BLESSING.call_once(|| {
        let folder = folder(PRESENT);
        if std::env::var_os("TNX_BLESS").is_none() || folder.join("match.replay").exists() {
            return;
        }
        fs::create_dir_all(&folder).unwrap();
        let world = &mut world();
        let mut recorder = Recorder::create(folder.join("match.replay"), world).unwrap();
        while world.tick() < LAST {
            if world.tick() == MIDDLE {
                world.save(folder.join("match.save")).unwrap();
                fs::write(folder.join("match.snapshot"), world.snapshot()).unwrap();
            }
            play(world);
            recorder.step(world).unwrap();
        }
        recorder.finish().unwrap();
    });
    folder(format).join(name)
}

fn play_to(mut world: World, tick: u64) -> World {
    while world.tick() < tick {
        play(&mut world);
        world.step();
    }
    assert!(world.take_faults().is_empty());
    world
}

/// What a player would miss.
fn contents(world: &World) -> impl PartialEq + std::fmt::Debug + use<> {
    let balls: Vec<_> = world.iter::<Ball>().collect();
    let speeds: Vec<_> = balls.iter().map(|(own, _)| world.velocity(*own)).collect();
    let keepers: Vec<_> = world.iter::<Keeper>().collect();
    let scores: Vec<_> = world.query::<Score>().collect();
    let (body, lamps) = (world.souls()[0].body(), world.count::<Lamp>());
    (world.tick(), balls, speeds, keepers, scores, body, lamps)
}

#[test]
fn the_scene_loads() {
    let world = world();
    let (_, lamp) = world.iter::<Lamp>().next().unwrap();
    assert_eq!((world.count::<Ball>(), lamp.light.range), (4, fx!(9)));
    assert_eq!(world.shared::<game::Crowd>().0, 3);
}

fn restored(format: u32) -> World {
    let (mut world, snapshot) = (world(), fs::read(kept(format, "match.snapshot")));
    world.restore(&snapshot.unwrap()).unwrap();
    world
}

#[test]
fn each_snapshot_restores_to_the_hash_that_it_had() {
    for (format, hash) in FORMATS {
        assert_eq!(restored(format).hash(), hash, "format {format}");
    }
}

#[test]
fn each_save_loads_and_plays_on_as_its_snapshot() {
    for (format, _) in FORMATS {
        let mut loaded = world();
        loaded.load(kept(format, "match.save")).unwrap();
        assert_eq!(loaded.count::<Ball>(), 8);
        let worlds = [loaded, restored(format)].map(|world| play_to(world, MIDDLE + 80));
        assert_eq!(contents(&worlds[0]), contents(&worlds[1]));
    }
}

#[test]
fn each_recording_plays_to_its_end_and_only_an_earlier_one_departs() {
    let played = play_to(world(), LAST);
    for (format, _) in FORMATS {
        let mut replayed = world();
        let mut replay = Replay::open(kept(format, "match.replay"), &mut replayed).unwrap();
        assert_eq!(replay.departure(), None);
        replay.seek(&mut replayed, MIDDLE).unwrap();
        while !replay.has_ended() {
            replay.step(&mut replayed).unwrap();
        }
        assert!(!replay.is_cut_off());
        assert_eq!(replay.departure().is_some(), format < PRESENT);
        assert_eq!(contents(&replayed), contents(&played));
        let (_, rules) = replayed.constructs::<Match>().next().unwrap();
        assert_eq!(*rules.notice, 7);
    }
}

#[test]
fn the_bindings_load() {
    let mut world = world();
    world.load_bindings(kept(1, "keys.toml")).unwrap();
    for control in [Control::K, Control::Left] {
        (world.send_input(world.input_time(), InputEvent::press(control))).unwrap();
    }
    world.step();
    let [first, second] = [0, 1].map(|player| world.input::<Controls>(player));
    assert!(first.turn.value() == fx!(-1) && !first.kick.held() && second.kick.held());
}
