//! No run loses a file that was there before it.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::process::{Game, play};

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_output_replaces_no_input_no_other_output_and_no_file_of_another_kind() {
    let folder = tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("level.toml"), "").unwrap();
    fs::write(at("notes.png"), "my notes").unwrap();
    std::os::unix::fs::symlink("level.toml", at("link")).unwrap();
    play(
        folder.path(),
        "--headless --ticks 8 --record old.replay --save old.save",
    )
    .ok();
    let mut permissions = fs::metadata(at("old.save")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(at("old.save"), permissions).unwrap();
    let contents = || {
        names_in(folder.path())
            .into_iter()
            .map(|name| (fs::read(at(&name)).unwrap(), name))
    };
    let before: Vec<_> = contents().collect();
    for (flags, cause) in [
        ("--scene level.toml --save level.toml", "--scene"),
        ("--scene level.toml --record ./link", "--scene"),
        ("--replay old.replay --save old.replay", "--replay"),
        ("--save new --trace ./new", "--save"),
        ("--save notes.png", "not a save"),
        ("--record notes.png", "not a recording"),
        ("--trace notes.png", "not a trace"),
        ("--save old.save", "read-only"),
    ] {
        let outcome = play(folder.path(), &format!("--headless --ticks 8 {flags}"));
        outcome.fails_with(cause);
        assert!(!outcome.stdout.contains(&"first frame".into()), "{flags}");
        assert!(contents().eq(before.iter().cloned()), "{flags}");
    }
}

#[test]
fn a_restart_keeps_the_recording_of_the_crash() {
    let folder = tempdir().unwrap();
    let flags = "--headless --realtime --record match.replay";
    let mut crashed = Game::start(folder.path(), "", flags, None);
    crashed.expect("still running");
    crashed.signal("KILL");
    crashed.end();
    play(folder.path(), &format!("{flags} --ticks 8")).ok();
    let tick = |name| {
        play(folder.path(), &format!("--headless --replay {name} --json")).json()["tick"].as_u64()
    };
    assert!(tick("match.1.replay") >= Some(128) && tick("match.replay") == Some(8));
}

#[test]
fn a_save_clears_away_what_a_killed_one_has_left() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(".saving-abc123"), "tnxsave\nhalf").unwrap();
    fs::write(folder.path().join(".saving-money"), "a plan").unwrap();
    play(folder.path(), "--headless --ticks 1 --save game.save").ok();
    assert_eq!(names_in(folder.path()), [".saving-money", "game.save"]);
}

#[test]
fn a_flag_that_could_have_no_effect_is_refused() {
    let folder = tempdir().unwrap();
    play(folder.path(), "--headless --ticks 1 --save s --record r").ok();
    for (flags, cause) in [
        ("--bot --replay r", "the recording has all the input"),
        ("--seed 3 --load s", "its own seed"),
        ("--inspect", "draws nothing"),
        ("--seats 2", "declared for 1 players"),
    ] {
        play(folder.path(), &format!("--headless --ticks 1 {flags}")).fails_with(cause);
    }
}
