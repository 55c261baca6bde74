//! A snapshot holds all simulation state and nothing else, and bad bytes change nothing.

use std::fs;
use std::process::Command;

use tnx::prelude::*;

use crate::envelope::{sections, with_sections};
use crate::game::{Ember, Grunt, Orders, grunt};
use crate::{empty_world, new_game, play};

/// Checks that `snapshot` is refused and the world untouched, and gives the message.
#[track_caller]
fn refusal(world: &mut World, snapshot: &[u8]) -> String {
    let before = (world.hash(), world.len());
    let message = world.restore(snapshot).unwrap_err().to_string();
    assert_eq!((world.hash(), world.len()), before, "{message}");
    message
}

#[test]
fn a_snapshot_of_any_tick_goes_on_as_the_original() {
    let mut original = new_game(30);
    let taken: Vec<_> = (0..130)
        .map(|_| {
            let state = (original.snapshot(), original.hash());
            play(&mut original, 1);
            state
        })
        .collect();
    // One world with history, so that each restoring also has something to replace.
    let mut copy = new_game(7);
    for (tick, (snapshot, hash)) in taken.iter().enumerate().take(120).rev() {
        copy.restore(snapshot).unwrap();
        assert_eq!((copy.hash(), copy.earliest_tick()), (*hash, tick as u64));
        play(&mut copy, 10);
        assert_eq!(copy.hash(), taken[tick + 10].1, "from tick {tick}");
        copy.rollback_to(tick as u64 + 1).unwrap();
        assert_eq!(copy.hash(), taken[tick + 1].1);
    }
}

#[test]
fn a_snapshot_between_boundaries_goes_on_in_another_process() {
    if let Some(path) = std::env::var_os("SNAPSHOT") {
        let mut world = empty_world();
        world.restore(&fs::read(path).unwrap()).unwrap();
        play(&mut world, 100);
        return println!("hash {}", world.hash());
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut world = new_game(300);
    play(&mut world, 93);
    fs::write(&file, world.snapshot()).unwrap();
    play(&mut world, 100);
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["goes_on_in_another_process", "--nocapture"])
        .env("SNAPSHOT", file.path())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&child.stdout);
    assert!(
        said.contains(&format!("hash {}\n", world.hash())),
        "{child:?}"
    );
}

#[test]
fn local_data_is_not_in_a_snapshot_and_outlasts_a_restoring() {
    let mut world = new_game(3);
    let shiny = world.spawn(grunt(Vec3::ZERO)).unwrap();
    let plain = world.snapshot();
    let ember = world.spawn(Ember::default()).unwrap();
    world.attach(ember, shiny, Transform::at(Vec3::X)).unwrap();
    world.update(shiny, |grunt| grunt.shine.0 = 7).unwrap();
    world.scalar_update();
    assert!(world.snapshot() == plain);

    world.step();
    world.restore(&plain).unwrap();
    assert_eq!(world.get(shiny).unwrap().shine.0, 7);
    assert!(world.get(ember).is_some());
    let mut other = empty_world();
    other.restore(&plain).unwrap();
    assert_eq!((other.count::<Grunt>(), other.count::<Ember>()), (4, 0));
    assert_eq!(other.get(shiny).unwrap().shine.0, 0);
}

#[test]
fn another_schema_is_refused_with_the_type_and_the_field() {
    let snapshot = new_game(3).snapshot();
    for (present, earlier, difference) in [
        (
            "life.age",
            "life.era",
            "the entity `Bolt` differs (`life.era` is gone)",
        ),
        (
            "`i32`",
            "`u16`",
            "`Bolt` differs (`life.health` was `u16`, and is now `i32`)",
        ),
        (
            "`memory`",
            "`memoir`",
            "the construct `Captain` differs (`memoir` is gone)",
        ),
        (
            "View<Grunt>",
            "View<Giant>",
            "`Totem` differs (`body` was `View<Giant>`",
        ),
        (
            "event `Shot`",
            "event `Shut`",
            "this game lacks the event `Shut`",
        ),
        (
            "`Button`",
            "`Slider`",
            "the input `Orders` differs (`fire` was `Slider`",
        ),
        ("its delay", "its decay", "the shared value `Gust` differs"),
    ] {
        let mut bytes = sections(&snapshot);
        let at = bytes
            .windows(present.len())
            .position(|text| text == present.as_bytes());
        bytes[at.unwrap()..][..earlier.len()].copy_from_slice(earlier.as_bytes());
        let message = refusal(&mut empty_world(), &with_sections(&snapshot, &bytes));
        assert!(message.contains(difference), "{message}");
    }
    let mut world = World::builder().build().unwrap();
    let without_input = world.snapshot();
    assert!(refusal(&mut empty_world(), &without_input).contains("the input `Orders` is new"));
    world.declare_input::<Orders>(3).unwrap();
    assert!(refusal(&mut world, &snapshot).contains("players was 2, and is now 3"));
    let text = String::from_utf8_lossy(&sections(&snapshot)).into_owned();
    assert!(!text.contains("shine") && !text.contains("`Ember`"));
}

#[test]
fn bad_bytes_never_panic_and_a_refusal_changes_nothing() {
    let mut world = new_game(3);
    play(&mut world, 21);
    let snapshot = world.snapshot();
    let mut target = empty_world();
    for at in 0..snapshot.len() {
        assert!(refusal(&mut target, &snapshot[..at]).contains("the snapshot is cut off"));
        let mut flipped = snapshot.clone();
        flipped[at] ^= 4;
        refusal(&mut target, &flipped);
    }
    let bytes = sections(&snapshot);
    let mut rng = tnx::Rng::new(1);
    let mut refused = 0;
    for _ in 0..500 {
        let mut bytes = bytes.clone();
        let before = target.hash();
        let at = rng.range(0, bytes.len() as u32) as usize;
        bytes[at] ^= 1 << rng.range(0_u32, 8);
        if target.restore(&with_sections(&snapshot, &bytes)).is_err() {
            assert_eq!(target.hash(), before);
            refused += 1;
        }
    }
    assert!(refused > 50);
}
