//! `cargo tnx ship`, and the game as a player gets it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::rig::{Game, cargo_tnx};

/// Ships the game, and unpacks it far from its source.
fn ship(game: &Game, flags: &str, into: &Path) {
    let output = cargo_tnx(&game.path(""), &format!("ship --profile dev{flags}"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let archive = File::open(String::from_utf8(output.stdout).unwrap().trim()).unwrap();
    zip::ZipArchive::new(archive)
        .unwrap()
        .extract(into)
        .unwrap();
}

fn play(home: &Path, program: &str, flags: &str) -> Output {
    let mut game = Command::new(home.join(program));
    game.args(flags.split(' '))
        .current_dir(home)
        .env_clear()
        .env("HOME", home);
    game.output().unwrap()
}

fn logs(home: &Path, kind: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(home.join(".local/state/game/logs"))
        .unwrap()
        .map(|it| it.unwrap().path());
    files
        .filter(|file| file.extension().unwrap() == kind)
        .collect()
}

#[test]
fn a_shipped_game_runs_from_any_folder_and_a_crash_leaves_a_log_and_a_recording_that_repeats_it() {
    let game = Game::new();
    let faulty = "        assert!(ctx.tick() < 300, \"the roof fell in\");\n        let speed";
    let saving = ".on_frame(|frame| frame.session().save(\"quick\")).run()";
    game.edit(
        "src/main.rs",
        &[("        let speed", faulty), (".run()", saving)],
    );
    game.edit(
        "Cargo.toml",
        &[("\n# tnx = ", "\nhelper = { path = \"helper\" }\n# tnx = ")],
    );
    fs::create_dir_all(game.path("helper/src")).unwrap();
    game.write(
        "helper/Cargo.toml",
        "[package]\nname = \"helper\"\nedition = \"2024\"\nlicense = \"Zlib\"",
    );
    game.write("helper/src/lib.rs", "");
    game.write("helper/LICENSE.md", "The helper's own terms.");
    game.write("assets/.backup", "");

    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    ship(&game, "", &home.join("my games"));
    drop(game);
    let licences = fs::read_to_string(home.join("my games/game/LICENCES.txt")).unwrap();
    assert!(
        licences.contains("helper 0.0.0  Zlib") && licences.contains("The helper's own terms.")
    );
    assert!(!home.join("my games/game/assets/.backup").exists());

    let program = "my games/game/game";
    let ended = play(home, program, "--headless --ticks 24 --save here");
    assert!(ended.status.success(), "{ended:?}");
    assert!(home.join("here").exists() && home.join(".local/share/game/saves/quick.save").exists());
    assert_eq!(
        (logs(home, "log").len(), logs(home, "replay").len()),
        (1, 0)
    );

    assert!(
        !play(home, program, "--headless --ticks 400")
            .status
            .success()
    );
    let [recording] = &logs(home, "replay")[..] else {
        panic!("a crash leaves one recording")
    };
    assert!(
        fs::read_to_string(recording.with_extension("log"))
            .unwrap()
            .contains("the roof fell in")
    );
    let replayed = play(
        home,
        program,
        &format!("--headless --replay {}", recording.display()),
    );
    assert!(
        String::from_utf8_lossy(&replayed.stderr).contains("the roof fell in"),
        "{replayed:?}"
    );
}

#[test]
fn a_shipped_server_says_what_it_is_and_takes_only_files_of_the_game() {
    let game = Game::new();
    let home = tempfile::tempdir().unwrap();
    game.write("rules.txt", "No running.");
    ship(&game, " --server --include ./rules.txt", home.path());
    let read = |name| fs::read_to_string(home.path().join("game-server").join(name)).unwrap();
    assert!(read("tnx.json").contains(r#""is_server":true"#) && read("rules.txt") == "No running.");
    assert!(
        play(
            home.path(),
            "game-server/game",
            "--serve 127.0.0.1:0 --ticks 8"
        )
        .status
        .success()
    );
    for (path, cause) in [
        ("../other", "inside the game's folder"),
        ("missing", "cannot pack missing"),
    ] {
        let output = cargo_tnx(
            &game.path(""),
            &format!("ship --profile dev --include {path}"),
        )
        .output()
        .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn a_build_with_the_editor_is_not_shipped() {
    let game = Game::new();
    // Cargo does not build the engine here, so an empty crate stands in for its editor.
    fs::create_dir(game.path("editor")).unwrap();
    game.write("editor/lib.rs", "");
    let package = "package = { name = 'tnx-editor', edition = '2024' }\nlib.path = 'lib.rs'";
    game.write("editor/Cargo.toml", package);
    let dependency = "\ntnx-editor.path = 'editor'\n# tnx = ";
    game.edit("Cargo.toml", &[("\n# tnx = ", dependency)]);
    let output = cargo_tnx(&game.path(""), "ship --profile dev")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("this build has the editor"), "{said}");
    assert!(!output.status.success() && output.stdout.is_empty());
}
