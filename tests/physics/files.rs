//! Bodies in scenes, saves, snapshots and recordings.

use tnx::netcode::Netcode;
use tnx::prelude::*;
use tnx::{Recorder, Replay, Rng};

use crate::envelope::{load, save, sections, with_sections};
use crate::stage::*;
use crate::yard::{self, play, whim};

fn play_on(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| play(world, whim(world.tick(), 5, 4)));
}

#[test]
fn a_scene_declares_bodies_joints_and_characters() {
    const SCENE: &str = r#"
        [[entity]]
        type = "Ground"
        collider = { shape = "Custom", geometry = "sheet" }

        [[entity]]
        name = "crate"
        type = "Prop"
        transform.position = [2, 2, 0]
        collider = { shape = "Cylinder", size = [1, 0.5, 1], friction = 0.8 }
        rigid = { mass = 20 }

        [[entity]]
        name = "lamp"
        type = "Prop"
        transform.position = [-2, 3, 0]

        [[entity]]
        type = "Tether"
        joint = { kind = "Distance", body = "lamp", other_anchor = [-2, 4, 0], limits = [0, 2] }

        [[entity]]
        name = "guard"
        type = "Walker"
        transform.position = [0, 1, 0]
        collider = { shape = "Capsule", size = [0.6, 1.8, 0.6] }
        character = { walk = [0, 0, 1], max_slope = 40 }
    "#;
    let mut world = yard::empty(small());
    let scene = world.load_scene_str("yard.toml", SCENE).unwrap();
    run(&mut world, 128);
    let prop = |name| place(&world, scene.entity::<Prop>(name).unwrap());
    assert_at(prop("crate"), v(2, 0.25, 0), 0.05);
    assert_at(prop("lamp"), v(-2, 2, 0), 0.05);
    let guard = scene.entity::<Walker>("guard").unwrap();
    assert_at(place(&world, guard), v(0, 0.9, 2), 0.05);
}

#[test]
fn a_save_restores_bodies_with_their_velocities() {
    let mut world = floored(small());
    let mut thrown = cube(v(0, 0.8, 0));
    (thrown.rigid.new_velocity, thrown.rigid.new_spin) = (Some(v(3, -2, 0)), Some(v(0, 2, 5)));
    let thrown = world.spawn(thrown).unwrap();
    world.spawn(cube(v(1.5, 0.5, 0))).unwrap();
    (0..101).for_each(|_| world.step());

    let mut loaded = floored(small());
    run(&mut loaded, 2);
    load(&mut loaded, &save(&world)).unwrap();
    assert!(loaded.velocity(thrown).unwrap().x > fx!(0.5));
    assert_eq!(loaded.velocity(thrown), world.velocity(thrown));
    assert_eq!(loaded.spin(thrown), world.spin(thrown));
    run(&mut world, 32);
    run(&mut loaded, 32);
    assert_eq!(loaded.hash(), world.hash());

    let message = load(&mut small().max_bodies(2).build().unwrap(), &save(&world));
    assert!(message.unwrap_err().contains("`max_bodies` above 2"));
}

#[test]
fn a_snapshot_of_any_tick_goes_on_as_the_original() {
    let mut original = yard::start(small(), 10);
    let taken = (0..90).map(|_| {
        let state = (original.snapshot(), original.hash());
        play_on(&mut original, 1);
        state
    });
    let taken: Vec<_> = taken.collect();
    let mut copy = yard::start(small().rollback(32), 3);
    for (tick, (snapshot, hash)) in taken.iter().enumerate().take(70).rev().step_by(3) {
        copy.restore(snapshot).unwrap();
        assert_eq!(copy.hash(), *hash);
        play_on(&mut copy, 18);
        assert_eq!(copy.hash(), taken[tick + 18].1, "from tick {tick}");
        copy.rollback_to(tick as u64 + 9).unwrap();
        assert!(copy.snapshot() == taken[tick + 9].0, "tick {}", tick + 9);
    }
}

#[test]
fn a_snapshot_in_mid_impact_goes_on_in_another_process() {
    if let Some(path) = std::env::var_os("CHILD") {
        let mut world = yard::empty(small());
        world.restore(&std::fs::read(path).unwrap()).unwrap();
        play_on(&mut world, 200);
        return println!("hash {}", world.hash());
    }
    let file = tempfile::NamedTempFile::new();
    let mut world = yard::start(small(), 24);
    play_on(&mut world, 89);
    assert!(world.events::<ContactBegan>().count() > 0);
    play_on(&mut world, 2);
    let file = file.unwrap();
    std::fs::write(&file, world.snapshot()).unwrap();
    play_on(&mut world, 200);
    let said = in_child("goes_on_in_another_process", file.path());
    assert!(said.contains(&format!("hash {}\n", world.hash())), "{said}");
}

#[test]
fn a_recording_plays_and_seeks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.replay");
    let mut world = yard::start(small(), 10);
    let mut recorder = Recorder::create(&path, &world).unwrap();
    for tick in 0..140 {
        world.send_actions(0, &whim(tick, 6, 4)).unwrap();
        recorder.step(&mut world).unwrap();
    }
    recorder.finish().unwrap();
    let mut copy = yard::empty(small());
    let mut replay = Replay::open(&path, &mut copy).unwrap();
    for tick in [100, 30, 140] {
        replay.seek(&mut copy, tick).unwrap();
    }
    assert_eq!(copy.hash(), world.hash());
}

fn find(bytes: &[u8], text: &str) -> usize {
    let mut windows = bytes.windows(text.len());
    windows.rposition(|own| own == text.as_bytes()).unwrap()
}

/// A recording starts with a snapshot, and a handshake compares the same list.
#[test]
fn a_build_whose_jolt_would_diverge_is_refused_with_advice() {
    let mut world = yard::start(small(), 1);
    let snapshot = world.snapshot();
    let mut bytes = sections(&snapshot);
    let at = find(&bytes, &format!("{:016x}", world.physics_fingerprint()));
    bytes[at..at + 4].copy_from_slice(b"0000");
    let refusal = world.restore(&with_sections(&snapshot, &bytes));
    let advice = "jolt.cmake as CMAKE_TOOLCHAIN_FILE";
    assert!(refusal.unwrap_err().to_string().contains(advice));
    let parts = world.build_fingerprints();
    let part = parts.iter().find(|(name, _)| name.contains(advice));
    assert!(part.unwrap().0.len() <= 200, "a refusal would cut it off");

    let refusal = yard::empty(small().gravity(Vec3::ZERO)).restore(&snapshot);
    assert!(refusal.unwrap_err().to_string().contains("`gravity` was"));
}

/// `SEEDS=5000` makes it thorough.
#[test]
fn damaged_physics_is_refused_or_runs() {
    let mut world = yard::start(small(), 6);
    play_on(&mut world, 60);
    let snapshot = world.snapshot();
    let whole = sections(&snapshot);
    let start = find(&whole, "physics") + "physics".len() + 8;
    let words = (whole.len() - start) as u32 / 4;
    let mut refused = 0;
    let seeds = std::env::var("SEEDS").map_or(120, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut bytes = whole.clone();
        let rng = &mut Rng::new(seed);
        let at = start + 4 * rng.range(0, words) as usize;
        let word = [0, 1, !0, f32::NAN.to_bits(), rng.next_u32()][seed as usize % 5];
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        let before = world.hash();
        if world.restore(&with_sections(&snapshot, &bytes)).is_ok() {
            play_on(&mut world, 13);
        } else {
            assert_eq!(world.hash(), before);
            refused += 1;
        }
    }
    assert!(refused > seeds / 20);
}
