//! What a run writes of its UI, its sound and its time: `--screenshot`, `--wav` and `--trace`.

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::process::Game;

fn play(flags: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let flags = format!("--headless {flags}");
    Game::start(folder.path(), "shows", &flags, None).end().ok();
    folder
}

#[cfg(feature = "render")]
#[test]
fn a_screenshot_has_the_hud_in_its_exact_colour_over_the_scene() {
    let folder = play("--ticks 8 --screenshot hud.png");
    let path = folder.path().join("hud.png");
    assert_eq!(crate::process::inspect(&path), ((160, 120), true));
    let picture = image::open(path).unwrap().into_rgb8();
    // Half of the bar, which runs from 16 to 144.
    let green: Vec<_> = (0..160)
        .filter(|x| picture[(*x, 21)].0 == [0, 200, 60])
        .collect();
    assert!(
        (62..=64).contains(&green.len()) && green[0] <= 17,
        "{green:?}"
    );
}

#[cfg(feature = "audio")]
#[test]
fn a_wav_file_keeps_step_with_the_ticks() {
    let folder = play("--ticks 256 --wav mix.wav");
    let bytes = std::fs::read(folder.path().join("mix.wav")).unwrap();
    let samples = bytes[44..].as_chunks().0;
    assert_eq!((&bytes[..4], samples.len()), (&b"RIFF"[..], 48_000));
    let level = |sample: &[u8; 2]| i16::from_le_bytes(*sample);
    assert_eq!(level(&samples[0]), 0);
    assert!(
        samples[9600..]
            .iter()
            .all(|sample| level(sample).abs_diff(8191) < 3)
    );
}

#[test]
fn a_trace_has_each_tick_on_the_brain_with_its_phases_inside_it() {
    let folder = play("--ticks 16 --trace run.json");
    let text = std::fs::read(folder.path().join("run.json")).unwrap();
    let events: Vec<Value> = serde_json::from_slice(&text).unwrap();
    let brain = events.iter().find(|event| event["args"]["name"] == "Brain");
    let on_brain = events
        .iter()
        .filter(|event| event["tid"] == brain.unwrap()["tid"]);
    // Each span that begins, and the one that it is in.
    let mut spans = Vec::new();
    let mut open = Vec::<&Value>::new();
    for event in on_brain {
        if event["ph"] == "B" {
            spans.push((event, open.first().copied()));
            open.push(event);
        } else if event["ph"] == "E" {
            let begun = open.pop().unwrap();
            assert!(begun["name"] == event["name"] && begun["ts"].as_f64() <= event["ts"].as_f64());
        }
    }
    let named = |name: &'static str| spans.iter().filter(move |(span, _)| span["name"] == name);
    assert_eq!(
        (named("tick").count(), named("frame").count(), open.len()),
        (16, 2, 0)
    );
    for (number, (tick, _)) in named("tick").enumerate() {
        assert_eq!(tick["args"]["number"], number.to_string());
        let has_sweep = named("Rock").any(|(_, outer)| *outer == Some(tick));
        assert!(has_sweep, "tick {number} has no sweep");
    }
}

#[cfg(unix)]
#[test]
fn a_trace_that_cannot_be_written_to_its_end_is_an_error() {
    use std::io::Read;

    let folder = tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    let made = std::process::Command::new("mkfifo").arg(&pipe).status();
    assert!(made.unwrap().success());
    // More than a pipe holds, so that some of it comes after the reader has gone.
    let flags = "--headless --ticks 512 --trace pipe";
    let mut game = Game::start(folder.path(), "shows", flags, None);
    let mut reader = std::fs::File::open(pipe).unwrap();
    reader.read_exact(&mut [0; 200]).unwrap();
    drop(reader);
    game.end().fails_with("--trace: cannot write pipe");
}
