//! The sound: one-shots for events, a loop for the engine, and music. All of it is synthesised.

use std::f32::consts::TAU;

use super::rules::standing;
use super::ship::{Controls, Ship, Shot};
use super::sparks::Blast;
use tnx::Rng;
use tnx::prelude::*;

/// Makes the sounds, and gives the closure that plays them in each frame.
pub fn sounds() -> impl FnMut(&mut Audio) + Send {
    let shot = Sound::synth(0.16, |t| {
        let falling = 1500.0 * t - 3600.0 * t * t;
        (TAU * falling).sin() * 0.2 * (1.0 - t / 0.16)
    });
    let mut rumble = noise(0.03);
    let mut hiss = noise(0.015);
    let blast = Sound::synth(1.0, |t| rumble() * 1.6 * (1.0 - t).powi(4));
    let engine = Sound::synth(1.0, |_| hiss() * 0.9);
    let heartbeat = Sound::synth(1.6, |t| {
        let note = if t < 0.8 { 82.4 } else { 73.4 };
        let since = t % 0.8;
        let phase = TAU * note * since;
        (phase.sin() + 0.4 * (2.0 * phase).sin()) * 0.2 * (-9.0 * since).exp()
    });

    move |audio| {
        // The camera is far above the field, so the ears hang lower, to tell left from right.
        audio.listen_from(Vec3::Y * fx!(14), Quat::IDENTITY);
        audio.on(|Shot { position }| shot.at(position).range(24.0));
        audio.on(
            |Blast {
                 position, sparks, ..
             }| {
                // The bigger, the deeper. A few sparks make no sound.
                let depth = (80.0 / sparks as f32).sqrt();
                (sparks >= 40).then(|| blast.at(position).range(24.0).pitch(depth))
            },
        );

        let world = audio.world();
        let now = standing(audio.world());
        if now.lives > 0 {
            audio.music(&heartbeat.pitch(1.0 + now.wave.min(12) as f32 / 12.0));
            if world.input::<Controls>(0).thrust.held() {
                for (handle, ship) in world.iter::<Ship>() {
                    audio.hold(handle, &engine.at(ship.transform.position).range(24.0));
                }
            }
        }
    }
}

/// Noise, the duller the smaller `brightness` is.
fn noise(brightness: f32) -> impl FnMut() -> f32 {
    let mut rng = Rng::new(1);
    let mut level = 0.0;
    move || {
        level += (rng.range(fx!(-1), fx!(1)).to_num::<f32>() - level) * brightness;
        level
    }
}
