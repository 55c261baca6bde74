//! No file makes a load panic, and one that is refused changes nothing.

use tnx::Rng;
use tnx::prelude::*;

use crate::envelope::*;
use crate::game::*;
use crate::saves::busy_world;
use crate::scenes::CAMP;

fn refusal(bytes: &[u8]) -> String {
    let mut world = world();
    world.spawn(Rock::default()).unwrap();
    load(&mut world, bytes).unwrap_err()
}

#[test]
fn a_save_cut_off_anywhere_says_so() {
    let bytes = save(&busy_world(1, 5).0);
    for len in (0..40).chain((40..bytes.len()).rev().step_by(7)) {
        assert!(refusal(&bytes[..len]).contains("cut off"), "{len}");
    }
    assert!(refusal(&[&bytes[..], &[0]].concat()).contains("after its end"));
}

#[test]
fn a_flipped_bit_is_noticed() {
    let bytes = save(&busy_world(2, 5).0);
    for at in (0..40).chain((40..bytes.len()).rev().step_by(5)) {
        let mut bytes = bytes.clone();
        bytes[at] ^= 1 << (at % 8);
        assert!(at < 28 || refusal(&bytes).contains("checksum"));
        refusal(&bytes);
    }
}

#[test]
fn a_header_that_lies_is_refused() {
    let bytes = save(&busy_world(3, 5).0);
    let size = sections(&bytes).len() as u64;
    let with = |at: usize, patch: &[u8]| {
        let mut bytes = bytes.clone();
        bytes[at..at + patch.len()].copy_from_slice(patch);
        refusal(&with_checksum(bytes))
    };
    assert!(with(8, &[9]).contains("format 9, but this build reads up to format"));
    assert!(with(SIZE_AT, &u64::MAX.to_le_bytes()).contains("the limit is"));
    assert!(with(SIZE_AT + 8, &u64::MAX.to_le_bytes()).contains("the limit is"));
    assert!(with(SIZE_AT, &(1_u64 << 30).to_le_bytes()).contains("sizes disagree"));
    for wrong in [size - 1, size + 1] {
        assert!(with(SIZE_AT, &wrong.to_le_bytes()).contains("stated size"));
    }
}

#[test]
fn scenes_and_saves_are_not_taken_for_each_other() {
    assert!(refusal(CAMP.as_bytes()).contains("not a save"));
    let mut world = world();
    let file = tempfile::NamedTempFile::new().unwrap();
    world.save(&file).unwrap();
    let message = world.load_scene(&file).unwrap_err().to_string();
    assert!(message.contains("a save, not a scene"));
}

#[test]
fn a_path_that_cannot_be_used_is_named() {
    let mut world = world();
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("missing/game.save")] {
        for result in [world.save(path), world.load(path)] {
            let message = result.unwrap_err().to_string();
            assert!(message.starts_with(&format!("{}: cannot", path.display())));
        }
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_save_fits_any_capacity_that_holds_its_entities() {
    let mut saved = world();
    saved.spawn_batch([Rock::default(); 10]).unwrap();
    saved.spawn_batch([Spark::default(); 3]).unwrap();
    let load_into = |simulated, local| {
        let builder = World::builder().capacity(simulated).local_capacity(local);
        load(&mut builder.build().unwrap(), &save(&saved))
    };
    load_into(10, 3).unwrap();
    let message = load_into(9, 3).unwrap_err();
    assert!(message.contains("`capacity` of 9") && message.contains("had 5000"));
    assert!(load_into(10, 2).unwrap_err().contains("`local_capacity`"));
}

/// Changes a few bytes of `bytes` in the ways that tend to reach limits.
fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    for _ in 0..rng.range(1, 3) {
        let [at, other] = [(); 2].map(|()| rng.range(0, bytes.len() as u32 - 8) as usize);
        match rng.range(0, 12) {
            0..5 => bytes[at] ^= 1 << rng.range(0, 8),
            5..8 => bytes[at] = rng.range(0, 9) as u8,
            8 => bytes[at..at + 4].fill(0xff),
            9 => bytes[at..at + 8].fill(0),
            10 => bytes.copy_within(other..other + 8, at),
            _ => drop(bytes.remove(at)),
        }
    }
}

/// Whatever a mutant of `original` loads as must be a world that runs, and saves and loads again.
pub fn try_mutants(original: &World, rounds: u32, mut play: impl FnMut(&mut World)) {
    let bytes = save(original);
    let mut rng = Rng::new(original.hash());
    let mut loaded = 0;
    let plain = sections(&bytes);
    for round in 0..rounds {
        let is_packed = round % 8 == 0;
        let mut mutant = if is_packed { &bytes } else { &plain }.clone();
        mutate(&mut mutant, &mut rng);
        let mutant = if is_packed {
            with_checksum(mutant)
        } else {
            with_sections(&bytes, &mutant)
        };
        let builder = World::builder().capacity(200).deterministic(false);
        let mut world = builder.build().unwrap();
        if load(&mut world, &mutant).is_ok() {
            loaded += 1;
            play(&mut world);
            world.step();
            world.defragment();
            world.step();
            if round % 16 == 1 {
                let hash = world.hash();
                let again = save(&world);
                load(&mut world, &again).unwrap();
                assert_eq!(world.hash(), hash, "round {round}");
            }
        }
    }
    assert!((rounds / 10..rounds * 9 / 10).contains(&loaded), "{loaded}");
}

#[test]
fn no_mutant_panics_even_with_a_right_checksum() {
    for seed in 4..7 {
        let (original, known) = busy_world(seed, 5);
        try_mutants(&original, 600, |world| {
            for entity in known.iter().step_by(2) {
                let is_alive = world.contains(*entity);
                assert_eq!(world.despawn(*entity).is_ok(), is_alive);
            }
            world.spawn(Unit::default()).unwrap();
        });
    }
}
