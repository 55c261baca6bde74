//! Writes a mix as 16-bit stereo WAV, for `--wav`.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::limits::RATE;

/// The header counts bytes in 32 bits, its own 44 included. hound does not check that.
const MAX_FRAMES: u64 = (u32::MAX as u64 - 44) / 4;

pub(crate) struct WavFile(WavWriter<BufWriter<File>>);

impl WavFile {
    pub fn create(path: &Path) -> hound::Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        WavWriter::create(path, spec).map(Self)
    }

    pub fn frames(&self) -> u64 {
        self.0.duration().into()
    }

    pub fn append(&mut self, frames: &[[f32; 2]]) -> hound::Result<()> {
        if self.frames() + frames.len() as u64 > MAX_FRAMES {
            return Err(io::Error::other("a WAV file holds at most 4 GiB, or 6 hours").into());
        }
        let mut levels = frames.as_flattened().iter();
        levels.try_for_each(|level| self.0.write_sample((level * 32767.0) as i16))
    }

    /// Puts the length in the header, as dropping it does, but says if that fails.
    pub fn finish(&mut self) -> hound::Result<()> {
        self.0.flush()
    }
}
