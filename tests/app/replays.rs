//! Recordings and the sync test, from the command line.

use std::path::Path;

use tempfile::tempdir;

use crate::process::{Game, Outcome, play};

fn play_twisted(folder: &Path, twist: &str, flags: &str) -> Outcome {
    Game::start(folder, twist, &format!("--headless --json {flags}"), None).end()
}

fn summary_of_failure(outcome: &Outcome) -> serde_json::Value {
    serde_json::from_str(outcome.stdout.last().unwrap()).unwrap()
}

#[test]
fn a_replay_needs_no_bot_and_ends_where_its_recording_did() {
    let folder = tempdir().unwrap();
    let run = |twist, flags| play_twisted(folder.path(), twist, flags).json();
    let whole = run("restless", "--bot --seed 5 --ticks 301 --record game");
    let part = run("restless", "--bot --seed 5 --ticks 210");
    assert!(whole.get("desyncs").is_none());
    for flags in [
        "--replay game",
        "--replay game --seek 77 --ticks 900",
        "--replay game --sync-test",
    ] {
        let replayed = run("", flags);
        assert_eq!(
            [&replayed["tick"], &replayed["hash"]],
            [&whole["tick"], &whole["hash"]]
        );
        assert_eq!(replayed["desyncs"], 0);
    }
    assert_eq!(
        run("", "--replay game --seek 200 --ticks 10")["hash"],
        part["hash"]
    );
    play_twisted(folder.path(), "", "--replay game --seek 302").fails_with("from 0 to 301");
}

#[test]
fn a_replay_that_goes_another_way_fails_at_the_next_hash() {
    let folder = tempdir().unwrap();
    play(folder.path(), "--headless --ticks 300 --record game").ok();
    let outcome = play_twisted(folder.path(), "impure", "--replay game");
    outcome.fails_with("at tick 128, and last matched at tick 0");
    assert_eq!(summary_of_failure(&outcome)["desyncs"], 1);
}

#[test]
fn a_killed_or_panicked_game_leaves_a_recording_that_plays() {
    let folder = tempdir().unwrap();
    let mut game = Game::start(
        folder.path(),
        "restless",
        "--headless --realtime --bot --record game",
        None,
    );
    game.expect("still running");
    game.signal("KILL");
    assert!(!game.end().status.success());
    let outcome = play_twisted(folder.path(), "", "--replay game");
    assert!(outcome.stderr.contains("cut off"), "{outcome:#?}");
    let ticks = outcome.json()["tick"].as_u64().unwrap();
    assert!(ticks >= 256);
    let straight = play_twisted(folder.path(), "restless", &format!("--bot --ticks {ticks}"));
    assert_eq!(outcome.json()["hash"], straight.json()["hash"]);

    play_twisted(folder.path(), "hook panics", "--record game").fails_with("fuse");
    assert_eq!(
        play_twisted(folder.path(), "", "--replay game").json()["tick"],
        40
    );
}

#[test]
fn a_recording_never_takes_the_place_of_a_save() {
    let folder = tempdir().unwrap();
    let run = |flags| play_twisted(folder.path(), "", flags);
    run("--ticks 3 --save game").ok();
    run("--ticks 3 --load game --record ./game").fails_with("would overwrite game");
    run("--ticks 3 --save new --record new").fails_with("would overwrite new");
    run("--replay game").fails_with("this is a save, not a recording");
    run("--ticks 3 --load game --record later").ok();
    run("--load later").fails_with("use `Replay::open` or `--replay`");
    run("--record missing/game").fails_with("--record: cannot write");
    assert_eq!(run("--replay later").json()["tick"], 6);
}

#[test]
fn the_sync_test_passes_a_pure_game_and_names_the_field_of_an_impure_one() {
    let folder = tempdir().unwrap();
    let run = |twist, flags| play_twisted(folder.path(), twist, flags);
    let checked = run("restless", "--bot --ticks 60 --sync-test").json();
    assert_eq!(
        checked["hash"],
        run("restless", "--bot --ticks 60").json()["hash"]
    );
    assert_eq!([&checked["rollbacks"], &checked["desyncs"]], [60, 0]);

    let outcome = run("impure", "--ticks 60 --sync-test --save game");
    outcome.fails_with("velocity");
    let summary = summary_of_failure(&outcome);
    assert_eq!([&summary["rollbacks"], &summary["desyncs"]], [21, 1]);
    assert!(folder.path().join("game").exists());
}
