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
    let named = |name: &'static str| events.iter().filter(move |event| event["name"] == name);
    let span = |event: &Value| {
        let start = event["ts"].as_f64().unwrap();
        [start, start + event["dur"].as_f64().unwrap()]
    };
    let brain = named("thread_name").find(|event| event["args"]["name"] == "Brain");
    assert_eq!((named("tick").count(), named("frame").count()), (16, 2));
    for (number, tick) in named("tick").enumerate() {
        assert!(tick["ph"] == "X" && tick["tid"] == brain.unwrap()["tid"]);
        assert_eq!(tick["args"]["number"], number.to_string());
        let [start, end] = span(tick);
        let is_inside = |event: &Value| start <= span(event)[0] && span(event)[1] <= end;
        assert!(named("Rock").any(is_inside), "tick {number} has no sweep");
    }
}
