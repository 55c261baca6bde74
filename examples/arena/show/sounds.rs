//! The sound, all of it synthesised. The ears are the cameras, so split screen needs nothing more.

use std::f32::consts::TAU;

use crate::game::battle::Battle;
use crate::game::fighters::{Fighter, Fired, Struck};
use tnx::Rng;
use tnx::prelude::*;

/// Metres within which a sound is at its loudest: about as far as the cameras are.
const RANGE: f32 = 24.0;

/// Makes the sounds, and gives the closure that plays them in each frame.
pub fn sounds() -> impl FnMut(&mut Audio) + Send {
    let shot = Sound::synth(0.2, |t| {
        (TAU * (900.0 * t - 1800.0 * t * t)).sin() * 0.15 * (1.0 - t / 0.2)
    });
    let clang = Sound::synth(0.3, |t| {
        ((TAU * 620.0 * t).sin() + (TAU * 1490.0 * t).sin()) * 0.1 * (-22.0 * t).exp()
    });
    let mut rng = Rng::new(1);
    let mut level = 0.0;
    let blast = Sound::synth(1.0, |t| {
        level += (rng.range(fx!(-1), fx!(1)).to_num::<f32>() - level) * 0.02;
        level * 1.6 * (1.0 - t).powi(4)
    });
    let engine = Sound::synth(1.0, |t| {
        ((TAU * 55.0 * t).sin() + 0.5 * (TAU * 112.0 * t).sin()) * 0.03
    });
    let calm = tune(
        0.4,
        &[0, 7, 12, 15, -4, 3, 8, 12, -2, 5, 10, 14, -5, 2, 7, 11],
    );
    let march = tune(0.2, &[-12, -12, 0, -12, -9, -12, -2, -5]);
    let [shot, clang, blast, engine] = [shot, clang, blast, engine].map(|it| it.range(RANGE));

    move |audio| {
        audio.on(|Fired { position }| shot.at(position));
        audio.on(|struck: Struck| match struck.is_fatal {
            true => blast.at(struck.position),
            false => clang.at(struck.position),
        });
        let world = audio.world();
        if !world.is_in::<Battle>() || world.is_paused() {
            return audio.music(&calm);
        }
        audio.music(&march);
        for (handle, fighter) in world.iter::<Fighter>() {
            let speed = fighter.motion.velocity.length().to_num::<f32>();
            let hum = engine.at(fighter.transform.position);
            audio.hold(handle, &hum.pitch(1.0 + speed / 10.0));
        }
    }
}

/// Plucks each note for `beat` seconds. They are semitones from the A below middle C.
fn tune(beat: f32, notes: &[i8]) -> Sound {
    Sound::synth(beat * notes.len() as f32, |t| {
        let note = notes[(t / beat) as usize % notes.len()];
        let since = (t / beat).fract();
        let phase = TAU * 220.0 * (f32::from(note) / 12.0).exp2() * since * beat;
        let envelope = (since * 40.0).min(1.0) * (1.0 - since).powi(2);
        (phase.sin() + 0.3 * (2.0 * phase).sin()) * 0.08 * envelope
    })
}
