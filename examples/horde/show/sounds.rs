//! The sound, all of it synthesised.

use std::f32::consts::TAU;

use crate::game::bolts::Blast;
use crate::game::heroes::{Bitten, Fired};
use crate::game::siege::{Phase, Standing};
use tnx::prelude::*;

pub fn sounds() -> impl FnMut(&mut Audio) + Send {
    let mut rng = Rng::new(1);
    let mut level = 0.0;
    let shot = Sound::synth(0.1, |t| (TAU * t * (900.0 - 3000.0 * t)).sin() * (0.1 - t));
    let bite = Sound::synth(0.08, |t| (TAU * 190.0 * t).sin().signum() * (0.08 - t));
    let blast = Sound::synth(0.5, |t| {
        level += (rng.range(fx!(-1), fx!(1)).to_num::<f32>() - level) * 0.04;
        level * (1.0 - 2.0 * t).powi(3)
    });
    let drums = Sound::synth(1.0, |t| {
        let note = if t < 0.75 { 55.0 } else { 65.4 };
        let since = t % 0.25;
        (TAU * note * since).sin() * 0.3 * (-16.0 * since).exp()
    });

    move |audio| {
        audio.on(|Fired(position)| shot.at(position).range(40.0));
        audio.on(|Bitten(position)| bite.at(position).range(40.0));
        audio.on(|Blast { position, .. }| blast.at(position).range(40.0));
        let standing = Standing::of(audio.world());
        if standing.phase == Phase::Wave {
            audio.music(&drums.pitch(1.0 + standing.wave.min(10) as f32 / 10.0));
        }
    }
}
