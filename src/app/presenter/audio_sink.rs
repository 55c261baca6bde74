//! Where a run's sound goes: to the device, or in step with the ticks to the file of `--wav`.

use std::io;
use std::path::{Path, PathBuf};

use tnx_core::{Error, Result, TICK_RATE};

use crate::app::error::AppError;
use crate::audio::wav::WavFile;
use crate::audio::{Cues, Mixer};

pub(super) struct AudioSink {
    mixer: Mixer,
    file: Option<(WavFile, PathBuf)>,
    ticks: u64,
}

fn unwritable(path: &Path, cause: hound::Error) -> Error {
    AppError::unwritable("--wav", path)(io::Error::other(cause)).into()
}

impl AudioSink {
    #[cfg(feature = "render")]
    pub fn to_device() -> Option<Self> {
        Some(Self {
            mixer: Mixer::on_device()?,
            file: None,
            ticks: 0,
        })
    }

    pub fn to_file(path: &Path) -> Result<Self> {
        let file = WavFile::create(path).map_err(|cause| unwritable(path, cause))?;
        Ok(Self {
            mixer: Mixer::offline(),
            file: Some((file, path.to_owned())),
            ticks: 0,
        })
    }

    pub fn note_tick(&mut self) {
        self.ticks += 1;
    }

    pub fn frame(&mut self, cues: &Cues) -> Result<()> {
        self.catch_up()?;
        self.mixer.follow(cues);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.catch_up()?;
        let Some((file, path)) = &mut self.file else {
            return Ok(());
        };
        file.finish().map_err(|cause| unwritable(path, cause))
    }

    fn catch_up(&mut self) -> Result<()> {
        let Some((file, path)) = &mut self.file else {
            return Ok(());
        };
        let due = self.ticks * u64::from(Mixer::RATE) / u64::from(TICK_RATE);
        let samples = self.mixer.render((due - file.frames()) as usize);
        file.append(&samples)
            .map_err(|cause| unwritable(path, cause))
    }
}
