//! Sound, judged by the mixed samples.

use std::f32::consts::TAU;

use tnx_core::netcode::Netcode;

use super::wav::WavFile;
use crate::Mixer;
use crate::prelude::*;

const RATE: usize = Mixer::RATE as usize;

#[input]
struct Trigger {
    fire: Button,
}

#[event]
struct Bang(Vec3);

#[construct]
#[derive(Default)]
struct Cannon {}

#[construct]
impl Cannon {
    fn pre_physics(&mut self, ctx: &mut Context) {
        if ctx.input::<Trigger>(0).fire.pressed() {
            ctx.emit(Bang(Vec3::ZERO));
        }
    }
}

fn world() -> World {
    World::builder().capacity(8).rollback(64).build().unwrap()
}

fn tone(seconds: f32) -> Sound {
    Sound::synth(seconds, |t| (TAU * 1000.0 * t).sin() * 0.25)
}

/// The peak in each ear over the next tenth of a second, after any quick fade.
fn peaks(mixer: &mut Mixer) -> [f32; 2] {
    let samples = mixer.render(RATE / 10);
    let settled = &samples[RATE / 20..];
    [0, 1].map(|ear| (settled.iter()).fold(0.0, |peak, frame| frame[ear].abs().max(peak)))
}

fn heard(world: &World, sound: &Sound) -> [f32; 2] {
    let mut mixer = Mixer::offline();
    mixer.frame(world, |audio| audio.play(sound));
    peaks(&mut mixer)
}

#[track_caller]
fn assert_near(found: [f32; 2], expected: [f32; 2]) {
    let is_near = (0..2).all(|ear| (found[ear] - expected[ear]).abs() < 0.004);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn a_sound_plays_once_at_its_volume_and_pitch() {
    let world = world();
    let mut mixer = Mixer::offline();
    assert_near(heard(&world, &tone(1.0)), [0.25; 2]);
    assert_near(heard(&world, &tone(1.0).volume(0.5)), [0.125; 2]);

    mixer.frame(&world, |audio| audio.play(&tone(0.4).pitch(2.0)));
    let samples = mixer.render(RATE / 10);
    let rises = (samples.windows(2)).filter(|pair| pair[0][0] <= 0.01 && pair[1][0] > 0.01);
    assert_eq!(rises.count(), 200);
    mixer.render(RATE / 10);
    assert_eq!(peaks(&mut mixer), [0.0; 2]);
}

#[test]
fn twice_the_distance_is_half_the_amplitude_and_each_side_has_its_ear() {
    let world = world();
    let sound = tone(1.0).range(5.0);
    for (metres, peak) in [(2, 0.25), (10, 0.125), (20, 0.0625)] {
        assert_near(heard(&world, &sound.at(Vec3::Z * metres)), [peak; 2]);
    }
    let [left, right] = heard(&world, &sound.at(Vec3::X * 4));
    assert!(right > 4.0 * left && left > 0.0, "{left} {right}");
    assert_near(heard(&world, &sound.at(Vec3::X * -4)), [right, left]);
}

#[test]
fn the_nearest_camera_of_a_split_screen_hears_a_sound_from_its_own_side() {
    let mut world = world();
    let sound = tone(1.0).range(5.0);
    let [left, right] = heard(&world, &sound.at(Vec3::X * 4));
    let far = Vec3::X * 100_000;
    let about_turn = Quat::from_rotation_y(Angle::from_degrees(fx!(180)));
    world.show(Camera::new(Vec3::ZERO, Quat::IDENTITY)).unwrap();
    world.show(Camera::new(far, about_turn)).unwrap();
    assert_near(heard(&world, &sound.at(Vec3::X * 4)), [left, right]);
    assert_near(heard(&world, &sound.at(far + Vec3::X * 4)), [right, left]);

    let mut mixer = Mixer::offline();
    mixer.frame(&world, |audio| {
        audio.listen_from(Vec3::Z * 10, Quat::IDENTITY);
        audio.play(&sound.at(Vec3::ZERO));
    });
    assert_near(peaks(&mut mixer), [0.125; 2]);
}

#[test]
fn an_event_sounds_once_through_replays_and_stops_when_a_correction_undoes_it() {
    let mut world = world();
    let mut mixer = Mixer::offline();
    let sound = tone(9.0);
    world.declare_input::<Trigger>(1).unwrap();
    world.create(Cannon::default()).unwrap();
    let mut frame = |world: &mut World| {
        world.scalar_update();
        mixer.frame(world, |audio| audio.on(|Bang(place)| sound.at(place)));
        peaks(&mut mixer)
    };
    let mut pulled = Trigger::idle();
    pulled.fire.set(true);
    for tick in 0..10 {
        let actions = if tick == 4 { pulled } else { Trigger::idle() };
        world.send_actions(0, &actions).unwrap();
        world.step();
    }
    assert_near(frame(&mut world), [0.25; 2]);
    world.replay_all_from(0).unwrap();
    assert_near(frame(&mut world), [0.25; 2]);
    let idle = (0..10).map(|tick| (tick, 0, Trigger::idle()));
    world.correct_inputs(idle).unwrap();
    assert_eq!(frame(&mut world), [0.0; 2]);
}

#[test]
fn a_loop_outlasts_its_samples_follows_its_place_and_ends_when_it_is_let_go() {
    let world = world();
    let mut mixer = Mixer::offline();
    let sound = tone(0.05).range(1.0);
    for (metres, peak) in [(1, 0.25), (1, 0.25), (4, 0.0625)] {
        mixer.frame(&world, |audio| audio.hold((), &sound.at(Vec3::Z * metres)));
        assert_near(peaks(&mut mixer), [peak; 2]);
    }
    mixer.frame(&world, |_| ());
    assert_eq!(peaks(&mut mixer), [0.0; 2]);
}

#[test]
fn music_fades_in_and_has_a_volume_setting_of_its_own() {
    let world = world();
    let mut mixer = Mixer::offline();
    let sound = tone(0.5);
    mixer.frame(&world, |audio| {
        (audio.volumes().music, audio.volumes().effects) = (0.5, 0.0);
        audio.music(&sound);
        audio.play(&tone(3.0));
    });
    assert!(peaks(&mut mixer)[0] < 0.02);
    mixer.render(RATE);
    assert_near(peaks(&mut mixer), [0.125; 2]);
}

#[test]
fn beyond_64_voices_the_quietest_give_way() {
    let world = world();
    let mut mixer = Mixer::offline();
    let level = Sound::synth(1.0, |_| 0.005);
    mixer.frame(&world, |audio| (0..500).for_each(|_| audio.play(&level)));
    assert_near(peaks(&mut mixer), [64.0 * 0.005; 2]);
    mixer.frame(&world, |audio| audio.play(&level.volume(16.0)));
    assert_near(peaks(&mut mixer), [79.0 * 0.005; 2]);
}

#[test]
fn a_file_plays_as_it_was_written_and_a_bad_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chord.wav");
    let missing = Sound::load(&path).unwrap_err().to_string();
    assert!(missing.contains("chord.wav"), "{missing}");

    let mut file = WavFile::create(&path).unwrap();
    file.append(&vec![[0.5, -0.25]; RATE / 5]).unwrap();
    file.finish().unwrap();
    assert_near(heard(&world(), &Sound::load(&path).unwrap()), [0.5, 0.25]);

    let bytes = std::fs::read(&path).unwrap();
    for length in [0, 3, 20, 40] {
        let error = Sound::from_bytes("cut.wav", &bytes[..length]).unwrap_err();
        assert!(error.to_string().contains("cut.wav"), "{error}");
    }
}

/// A WAV file of 8-bit samples whose header gives no length, as from a pipe.
fn piped_wav(channels: u32, rate: u32, samples: &[u8]) -> Vec<u8> {
    let format = [
        16,
        1 | (channels << 16),
        rate,
        rate * channels,
        channels | (8 << 16),
    ];
    let format = format.map(u32::to_le_bytes);
    let unknown = &[0xff; 4];
    [
        &b"RIFF"[..],
        unknown,
        b"WAVEfmt ",
        format.as_flattened(),
        b"data",
        unknown,
        samples,
    ]
    .concat()
}

#[test]
fn a_file_with_no_length_plays_to_its_end_and_keeps_to_the_limits() {
    let load = |channels, rate, count| {
        Sound::from_bytes("a.wav", &piped_wav(channels, rate, &vec![192; count]))
    };
    let sound = load(1, 8000, 2001).unwrap();
    assert_eq!(sound.samples.frames.len(), 2001);
    assert_near(heard(&world(), &sound), [0.5; 2]);
    assert!(load(1, 1000, 600_000).is_ok());
    for (refused, cause) in [
        (load(1, 1000, 600_001), "10 minutes"),
        (load(6, 8000, 600), "6 channels"),
        (load(1, 999, 600), "999 Hz"),
    ] {
        let error = refused.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn each_compressed_format_plays_each_channel_in_its_ear() {
    // A moment of 1 kHz: 0.5 on the left, and 0.25 on the right.
    let files: [&[u8]; 3] = [
        include_bytes!("tone.ogg"),
        include_bytes!("tone.mp3"),
        include_bytes!("tone.flac"),
    ];
    for bytes in files {
        let [left, right] = heard(&world(), &Sound::from_bytes("tone", bytes).unwrap());
        assert!(
            (left - 0.5).abs() < 0.04 && (right - 0.25).abs() < 0.03,
            "{left} {right}"
        );
    }
}

#[test]
fn a_file_with_any_byte_of_its_header_spoilt_loads_or_is_named() {
    let good = piped_wav(2, 8000, &[192; 64]);
    for (at, byte) in (0..44).flat_map(|at| [0, 1, 0xff].map(|byte| (at, byte))) {
        let mut bytes = good.clone();
        bytes[at] = byte;
        match Sound::from_bytes("bad.wav", &bytes) {
            Ok(sound) => assert!(sound.samples.frames.len() <= 64),
            Err(error) => assert!(error.to_string().contains("bad.wav"), "{error}"),
        }
    }
}

#[test]
fn numbers_that_mean_nothing_leave_the_mix_as_it_was() {
    let world = world();
    let mut mixer = Mixer::offline();
    mixer.frame(&world, |audio| {
        audio.play(&tone(1.0));
        audio.play(&Sound::synth(1.0, |_| f32::NAN).pitch(f32::NAN));
        audio.play(&tone(1.0).volume(f32::NAN));
        audio.hold((), &tone(f32::NAN));
    });
    assert_near(peaks(&mut mixer), [0.25; 2]);
}
