//! Samples from a file or from a function.

use std::fmt::Display;
use std::fs::File;
use std::io::{Cursor, ErrorKind, Read};
use std::panic::catch_unwind;
use std::path::Path;

use symphonia::core::errors::Error as Damage;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use tnx_core::{Error, Result};

use super::limits::{RATE, within};

pub(super) type Samples = kira::sound::static_sound::StaticSoundData;

const MAX_SECONDS: u32 = 600;
const MAX_BYTES: usize = 128 << 20;

pub(super) fn synth(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Samples {
    let rate = f64::from(RATE);
    let count = (f64::from(within(seconds, 0.0, MAX_SECONDS as f32)) * rate).round() as usize;
    let frame = |at| kira::Frame::from_mono(playable(wave((at as f64 / rate) as f32)));
    samples(RATE, (0..count).map(frame).collect())
}

/// One NaN or infinity would silence the whole mix.
fn playable(level: f32) -> f32 {
    if level.is_nan() {
        0.0
    } else {
        level.clamp(-1.0, 1.0)
    }
}

fn samples(sample_rate: u32, frames: Vec<kira::Frame>) -> Samples {
    Samples {
        sample_rate,
        frames: frames.into(),
        settings: Default::default(),
        slice: None,
    }
}

fn refusal(name: &str, cause: impl Display) -> Error {
    Error::Invalid(format!("cannot load the sound {name}: {cause}"))
}

pub(super) fn file(path: &Path) -> Result<Samples> {
    let name = path.display().to_string();
    let mut contents = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut contents))
        .map_err(|cause| refusal(&name, cause))?;
    bytes(&name, &contents)
}

pub(super) fn bytes(name: &str, bytes: &[u8]) -> Result<Samples> {
    if bytes.len() > MAX_BYTES {
        return Err(refusal(name, "it is over the limit of 128 MiB"));
    }
    let decoded =
        catch_unwind(|| decode(bytes)).unwrap_or_else(|_| Err(unreadable("its decoder panicked")));
    decoded.map_err(|cause| refusal(name, cause))
}

fn unreadable(cause: impl Display) -> String {
    format!("it is not WAV, Ogg Vorbis, MP3 or FLAC, or is damaged ({cause})")
}

/// Counts the samples as they come, since a header's length may be wrong or missing.
fn decode(bytes: &[u8]) -> std::result::Result<Samples, String> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(
            &Default::default(),
            stream,
            Default::default(),
            Default::default(),
        )
        .map_err(unreadable)?;
    let no_sound = || unreadable("it has no sound in it");
    let track = reader
        .default_track(TrackType::Audio)
        .ok_or_else(no_sound)?;
    let track_id = track.id;
    let has_length = track.num_frames.is_some();
    let format = track.codec_params.as_ref().and_then(|codec| codec.audio());
    let format = format.ok_or_else(no_sound)?;
    let rate = format.sample_rate.unwrap_or(0);
    if !(1000..=384_000).contains(&rate) {
        return Err(format!("its rate of {rate} Hz is not from 1 to 384 kHz"));
    }
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(format, &Default::default())
        .map_err(unreadable)?;

    let mut frames = Vec::new();
    let mut levels = Vec::<f32>::new();
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track_id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // A file that was written to a pipe has no length, and just ends.
            Err(Damage::IoError(error))
                if !has_length && error.kind() == ErrorKind::UnexpectedEof =>
            {
                break;
            }
            Err(cause) => return Err(unreadable(cause)),
        };
        let buffer = decoder.decode(&packet).map_err(unreadable)?;
        let channels = buffer.num_planes();
        if !(1..=2).contains(&channels) {
            return Err(format!(
                "it has {channels} channels: export it as mono or stereo"
            ));
        }
        if frames.len() + buffer.frames() > (MAX_SECONDS * rate) as usize {
            return Err("it is over the limit of 10 minutes".to_owned());
        }
        buffer.copy_to_vec_interleaved(&mut levels);
        let frame = |at: &[f32]| kira::Frame::new(playable(at[0]), playable(at[channels - 1]));
        frames.extend(levels.chunks_exact(channels).map(frame));
    }
    Ok(samples(rate, frames))
}
