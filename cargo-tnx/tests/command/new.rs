//! `cargo tnx new`, and mistakes on the command line.

use std::fs;
use std::process::Command;

use tempfile::tempdir;

use crate::rig::cargo_tnx;

fn said(command: &mut Command, succeeds: bool) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.success(), succeeds, "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_new_game_names_this_engine_and_builds_jolt_as_it_does() {
    let folder = tempdir().unwrap();
    said(&mut cargo_tnx(folder.path(), "new my-game"), true);
    let game = folder.path().join("my-game");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let output = cargo.current_dir(&game).output().unwrap();
    assert!(output.stderr.is_empty(), "{output:?}");
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = &metadata["packages"][0];
    assert_eq!(package["name"], "my-game");
    let engine = package["dependencies"][0]["path"].as_str().unwrap();
    let jolt = fs::read(format!("{engine}/tnx-physics/jolt.cmake")).unwrap();
    assert!(
        jolt == fs::read(game.join("jolt.cmake")).unwrap(),
        "copy jolt.cmake to the template"
    );
}

#[test]
fn a_command_that_was_installed_from_git_names_that_commit() {
    let folder = tempdir().unwrap();
    let program = folder.path().join("bin/cargo-tnx");
    fs::create_dir(folder.path().join("bin")).unwrap();
    // Another test's child could hold a file open that this process had written.
    said(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_cargo-tnx"))
            .arg(&program),
        true,
    );
    let record =
        "[v1]\n\"cargo-tnx 0.1.0 (git+file:///tnx?branch=main#abc123)\" = [\"cargo-tnx\"]\n";
    fs::write(folder.path().join(".crates.toml"), record).unwrap();
    said(
        Command::new(program)
            .args(["new", "game"])
            .current_dir(&folder),
        true,
    );
    let manifest = fs::read_to_string(folder.path().join("game/Cargo.toml")).unwrap();
    assert!(manifest.contains(r#"tnx = { git = "file:///tnx", rev = "abc123", "#));
}

#[test]
fn missing_packages_are_named() {
    let folder = tempdir().unwrap();
    let advice = said(
        cargo_tnx(folder.path(), "new game").env("PATH", folder.path()),
        true,
    );
    assert!(
        advice.contains("sudo apt-get install cmake g++ make"),
        "{advice}"
    );
}

#[test]
fn a_mistake_is_named_and_touches_nothing() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("mine")).unwrap();
    for (words, cause) in [
        ("new mine", "mine exists already"),
        ("new 3d", "with a letter first"),
        ("new spél", "ASCII letters"),
        ("new ..", "cannot name a game"),
        ("new tnx", "choose another name"),
        ("new absent/game", "cannot make absent/game"),
        ("new game --path mine", "there is no tnx in mine"),
        ("dev --headless --players 0", "1..=32"),
        ("dev --players", "a value is required"),
        ("dev", "cargo tnx new NAME"),
    ] {
        let error = said(&mut cargo_tnx(folder.path(), words), false);
        assert!(error.contains(cause), "{words}: {error}");
    }
    let entries = |name| fs::read_dir(folder.path().join(name)).unwrap().count();
    assert_eq!((entries(""), entries("mine")), (1, 0));
}
