//! Samples, and how to play them.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tnx_core::{Result, Vec3};

#[cfg(feature = "audio")]
use super::decode::{self, Samples};
use super::limits::within;
use crate::loaded_files::note_loaded;

/// Without the `audio` feature a sound has no samples, and no file is read.
#[cfg(not(feature = "audio"))]
mod decode {
    #[derive(Clone)]
    pub struct Samples;

    pub fn synth(_: f32, _: impl FnMut(f32) -> f32) -> Samples {
        Samples
    }

    pub fn file(_: &std::path::Path) -> tnx_core::Result<Samples> {
        Ok(Samples)
    }

    pub fn bytes(_: &str, _: &[u8]) -> tnx_core::Result<Samples> {
        Ok(Samples)
    }
}
#[cfg(not(feature = "audio"))]
use decode::Samples;

/// A sound of up to 10 minutes, held in memory, with a volume, a pitch and perhaps a place.
/// Copies share their samples. Make sounds before the game runs, since that takes time.
#[derive(Clone, derive_more::Debug)]
#[debug("Sound {{ volume: {volume}, pitch: {pitch}, position: {position:?}, .. }}")]
pub struct Sound {
    pub(super) samples: Samples,
    /// The same in all copies.
    pub(super) id: u64,
    pub(super) volume: f32,
    pub(super) pitch: f32,
    pub(super) position: Option<Vec3>,
    pub(super) range: f32,
}

impl Sound {
    fn new(samples: Samples) -> Self {
        static SOUNDS: AtomicU64 = AtomicU64::new(0);
        Self {
            samples,
            id: SOUNDS.fetch_add(1, Relaxed),
            volume: 1.0,
            pitch: 1.0,
            position: None,
            range: 10.0,
        }
    }

    /// Reads a WAV, Ogg Vorbis, MP3 or FLAC file of up to 128 MiB.
    ///
    /// # Errors
    /// With the file and the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let sound = decode::file(path.as_ref()).map(Self::new)?;
        note_loaded(path.as_ref().to_owned());
        Ok(sound)
    }

    /// As [`load`](Self::load), for a file from `include_bytes!`. Errors call it `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        decode::bytes(name, bytes).map(Self::new)
    }

    /// Makes a sound from `wave`, which gives the level from -1 to 1 at each time in seconds.
    /// It is called in order, 48,000 times for each second.
    pub fn synth(seconds: f32, wave: impl FnMut(f32) -> f32) -> Self {
        Self::new(decode::synth(seconds, wave))
    }

    /// The sound at a place in the world. Without one it is as loud everywhere.
    #[must_use]
    pub fn at(&self, position: Vec3) -> Self {
        Self {
            position: Some(position),
            ..self.clone()
        }
    }

    /// The sound with its amplitude multiplied, by 0 to 16.
    #[must_use]
    pub fn volume(&self, factor: f32) -> Self {
        Self {
            volume: within(self.volume * factor, 0.0, 16.0),
            ..self.clone()
        }
    }

    /// The sound played faster or slower, by 1/16 to 16: 2 is an octave up.
    #[must_use]
    pub fn pitch(&self, factor: f32) -> Self {
        Self {
            pitch: within(self.pitch * factor, 1.0 / 16.0, 16.0),
            ..self.clone()
        }
    }

    /// The sound at full volume out to this many metres, instead of 10. From there on, twice the
    /// distance halves its amplitude.
    #[must_use]
    pub fn range(&self, metres: f32) -> Self {
        Self {
            range: within(metres, 0.01, 1e6),
            ..self.clone()
        }
    }
}
