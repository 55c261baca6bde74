//! Samples from a file or from a function.

use std::fmt::Display;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use kira::sound::streaming::StreamingSoundData;
use tnx_core::{Error, Result};

use super::Mixer;
use super::sound::within;

pub(super) type Samples = kira::sound::static_sound::StaticSoundData;

const MAX_SECONDS: u32 = 600;
const MAX_BYTES: usize = 128 << 20;

pub(super) fn synth(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Samples {
    let rate = f64::from(Mixer::RATE);
    let count = (f64::from(within(seconds, 0.0, MAX_SECONDS as f32)) * rate).round() as usize;
    let frame = |at| {
        let level = wave((at as f64 / rate) as f32);
        // One NaN would silence the whole mix.
        kira::Frame::from_mono(if level.is_nan() {
            0.0
        } else {
            level.clamp(-1.0, 1.0)
        })
    };
    Samples {
        sample_rate: Mixer::RATE,
        frames: (0..count).map(frame).collect(),
        settings: Default::default(),
        slice: None,
    }
}

fn refusal(name: &str, cause: impl Display) -> Error {
    Error::Invalid(format!("cannot load the sound {name}: {cause}"))
}

pub(super) fn file(path: &Path) -> Result<Samples> {
    let (name, mut contents) = (path.display().to_string(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut contents))
        .map_err(|cause| refusal(&name, cause))?;
    bytes(&name, &contents)
}

pub(super) fn bytes(name: &str, bytes: &[u8]) -> Result<Samples> {
    if bytes.len() > MAX_BYTES {
        return Err(refusal(name, "it is over the limit of 128 MiB"));
    }
    let unreadable = |cause| {
        refusal(
            name,
            format_args!("it is not WAV or Ogg Vorbis, or is damaged ({cause})"),
        )
    };
    let too_long = || refusal(name, "it is over the limit of 10 minutes");
    let bytes = Arc::<[u8]>::from(bytes);
    // The header tells the length, before any memory goes to the samples.
    let header = StreamingSoundData::from_cursor(Cursor::new(Arc::clone(&bytes)));
    if header.is_ok_and(|header| header.num_frames() > MAX_SECONDS as usize * 192_000) {
        return Err(too_long());
    }
    let mut samples = Samples::from_cursor(Cursor::new(bytes)).map_err(unreadable)?;
    if !(1000..=384_000).contains(&samples.sample_rate) {
        let rate = samples.sample_rate;
        return Err(refusal(
            name,
            format_args!("its rate of {rate} Hz is not from 1 to 384 kHz"),
        ));
    }
    if samples.frames.len() > (MAX_SECONDS * samples.sample_rate) as usize {
        return Err(too_long());
    }
    for frame in Arc::make_mut(&mut samples.frames) {
        if !(frame.left + frame.right).is_finite() {
            *frame = kira::Frame::ZERO;
        }
    }
    Ok(samples)
}
