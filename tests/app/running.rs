//! Flags, signals, stalls and panics, in runs that need no display.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use tempfile::tempdir;

use crate::process::{Game, play, wait_until};

#[test]
fn a_headless_run_ends_with_its_summary_and_leaves_no_file() {
    let folder = tempdir().unwrap();
    let summary = play(folder.path(), "--headless --ticks 100 --simd scalar --json").json();
    assert_eq!(summary["tick"], 100);
    assert_eq!(summary["entities"], 3);
    assert_eq!(summary["simd"], "scalar");
    u64::from_str_radix(summary["hash"].as_str().unwrap(), 16).unwrap();
    let [p50, p99] = ["p50", "p99"].map(|key| summary["tick_us"][key].as_f64().unwrap());
    assert!(0.0 < p50 && p50 <= p99);
    assert!(summary.get("hz").is_none() && summary.get("upload_bytes_per_frame").is_none());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn the_seed_changes_the_hash_and_threads_width_and_pacing_do_not() {
    let folder = tempdir().unwrap();
    let hash =
        |flags| play(folder.path(), &format!("--ticks 50 --json {flags}")).json()["hash"].take();
    let plain = hash("--headless --threads 1 --simd scalar");
    assert_eq!(hash("--headless --threads 3 --simd auto"), plain);
    assert_eq!(hash("--headless --realtime"), plain);
    assert_eq!(hash(""), plain);
    assert_ne!(hash("--headless --seed 1"), plain);
}

#[test]
fn zero_ticks_is_a_run_too() {
    let folder = tempdir().unwrap();
    for flags in ["--headless --ticks 0 --json", "--ticks 0 --json"] {
        assert_eq!(play(folder.path(), flags).json()["tick"], 0);
    }
}

#[test]
fn a_realtime_run_is_never_ahead_of_the_clock() {
    let folder = tempdir().unwrap();
    let start = Instant::now();
    let summary = play(folder.path(), "--headless --realtime --ticks 256 --json").json();
    assert!(start.elapsed() >= Duration::from_millis(500));
    assert!(summary["hz"].as_f64().unwrap() <= 512.0, "{summary}");
}

#[test]
fn a_loaded_game_goes_on_as_if_it_had_never_stopped() {
    let folder = tempdir().unwrap();
    let run = |flags| play(folder.path(), &format!("--headless --json {flags}")).json();
    let whole = run("--ticks 100");
    let first = run("--ticks 37 --save half");
    assert_eq!(run("--ticks 0 --load half")["hash"], first["hash"]);
    let rest = run("--ticks 63 --load half --save half");
    assert_eq!(
        (&rest["tick"], &rest["hash"]),
        (&whole["tick"], &whole["hash"])
    );
}

#[test]
fn the_scene_flag_replaces_the_games_own() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("empty.toml"), "").unwrap();
    let outcome = play(
        folder.path(),
        "--headless --ticks 1 --scene empty.toml --json",
    );
    assert_eq!(outcome.json()["entities"], 1);
}

#[test]
fn a_bad_file_is_refused_by_name_before_the_first_tick() {
    let folder = tempdir().unwrap();
    for (flags, name) in [
        ("--scene lost.toml", "lost.toml"),
        ("--load lost.save", "lost.save"),
        (
            "--save nowhere/game.save",
            "--save: cannot write nowhere/game.save",
        ),
        ("--screenshot nowhere/game.png", "--screenshot: "),
    ] {
        let outcome = play(folder.path(), &format!("--headless {flags}"));
        outcome.fails_with(name);
        assert!(!outcome.stdout.contains(&"first frame".into()));
    }
    fs::write(folder.path().join("keys.toml"), "\nfire = 'Spcae'").unwrap();
    play(folder.path(), "--headless").fails_with("keys.toml:2: ");
}

#[test]
fn the_bot_flag_needs_a_bot() {
    let error = tnx::App::new("idle")
        .args(["idle", "--bot"])
        .run()
        .unwrap_err();
    assert!(error.to_string().contains("has no bot"), "{error}");
}

#[test]
fn a_game_can_quit_from_a_frame() {
    let folder = tempdir().unwrap();
    let outcome = Game::start(folder.path(), "quits", "--headless --json", None).end();
    assert_eq!(outcome.json()["tick"], 24);
}

#[test]
fn ctrl_c_a_closed_terminal_and_sigterm_end_the_game_with_its_save_and_summary() {
    for (signal, mode) in [
        ("INT", "--headless"),
        ("TERM", "--headless --realtime"),
        ("INT", ""),
        ("HUP", "--headless"),
        ("QUIT", "--headless"),
    ] {
        let folder = tempdir().unwrap();
        let flags = format!("{mode} --ticks 999999999999 --save last --json");
        let mut game = Game::start(folder.path(), "", &flags, None);
        game.expect("first frame");
        game.signal(signal);
        let hash = game.end().json()["hash"].take();
        let loaded = play(folder.path(), "--headless --load last --ticks 0 --json");
        assert_eq!(loaded.json()["hash"], hash);
    }
}

#[test]
fn a_hung_game_dies_of_a_later_ctrl_c() {
    let folder = tempdir().unwrap();
    let mut game = Game::start(folder.path(), "hangs", "--headless", None);
    game.expect("first frame");
    wait_until("the game is killed", || {
        game.has_ended() || (game.signal("INT"), false).1
    });
    assert_eq!(game.end().status.signal(), Some(2));
}

#[test]
fn after_a_five_second_stall_the_brain_drops_time_and_says_so() {
    let folder = tempdir().unwrap();
    let mut game = Game::start(folder.path(), "", "--headless --realtime --json", None);
    game.expect("first frame");
    game.signal("STOP");
    std::thread::sleep(Duration::from_millis(5100));
    game.skip_ahead();
    game.signal("CONT");
    game.expect("still running");
    game.expect("still running");
    game.signal("INT");
    let outcome = game.end();
    let dropped = outcome.json()["dropped_ticks"].as_u64().unwrap();
    assert!(dropped >= 5 * 512 - 128, "{outcome:#?}");
    assert!(outcome.stderr.contains("catching up 128"), "{outcome:#?}");
}

#[test]
fn a_panic_on_any_thread_ends_the_game_with_its_message_and_saves_unless_a_tick_is_half_done() {
    let folder = tempdir().unwrap();
    let save = folder.path().join("last");
    for (twist, message) in [
        ("hook panics", "panicked: the fuse burnt down"),
        ("worker panics", "panicked: a worker tripped"),
        ("job panics", "a background job panicked: a job tripped"),
        ("scalar update panics", "panicked: a camera tripped"),
    ] {
        for mode in ["--headless", "--ticks 999999"] {
            play(folder.path(), "--headless --ticks 0 --save last").ok();
            let earlier = fs::read(&save).unwrap();
            let flags = format!("{mode} --threads 2 --save last");
            let mut game = Game::start(folder.path(), twist, &flags, None);
            game.end().fails_with(message);
            assert_eq!(fs::read(&save).unwrap() == earlier, twist == "hook panics");
        }
    }
}

#[test]
fn a_frame_that_exits_the_process_is_saved() {
    let folder = tempdir().unwrap();
    Game::start(folder.path(), "exits", "--headless --save last", None).end();
    let loaded = play(folder.path(), "--headless --load last --ticks 0 --json").json();
    assert_eq!(loaded["tick"], 24);
}

#[cfg(feature = "audio")]
#[test]
fn a_mix_replaces_only_an_earlier_one() {
    let folder = tempdir().unwrap();
    let run = || play(folder.path(), "--headless --ticks 8 --wav out.wav");
    run().ok();
    run().ok();
    fs::write(folder.path().join("out.wav"), b"RIFF\x04\0\0\0WEBP").unwrap();
    run().fails_with("not a mix");
}

#[cfg(feature = "render")]
#[test]
fn with_no_display_and_no_flags_a_game_writes_a_picture_and_says_where() {
    let folder = tempdir().unwrap();
    let outcome = play(folder.path(), "").ok();
    let path = folder.path().canonicalize().unwrap().join("rocks.png");
    let said = outcome.stdout.last().unwrap();
    assert_eq!(*said, format!("Wrote {}", path.display()));
    assert_eq!(crate::process::inspect(&path), ((160, 120), true));
}

#[cfg(feature = "render")]
#[test]
fn a_screenshot_is_the_same_whether_or_not_frames_were_drawn_before_it() {
    let folder = tempdir().unwrap();
    let drawn = play(folder.path(), "--screenshot drawn.png --json").json();
    play(folder.path(), "--headless --screenshot once.png").ok();
    assert_eq!(drawn["tick"], 512);
    assert!(drawn["upload_bytes_per_frame"].as_u64().unwrap() > 0);
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(read("drawn.png") == read("once.png"));
}
