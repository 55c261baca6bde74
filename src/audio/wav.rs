//! Writes a mix as 16-bit stereo WAV, for `--wav`.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use super::limits::RATE;

const HEADER_BYTES: u32 = 44;
const FRAME_BYTES: u32 = 4;

pub(crate) struct WavFile {
    file: BufWriter<File>,
    frames: u32,
}

impl WavFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        let mut wav = Self { file, frames: 0 };
        wav.write_header().map(|()| wav)
    }

    pub fn frames(&self) -> u64 {
        self.frames.into()
    }

    pub fn append(&mut self, frames: &[[f32; 2]]) -> io::Result<()> {
        let room = (u32::MAX - HEADER_BYTES) / FRAME_BYTES - self.frames;
        if frames.len() > room as usize {
            self.finish()?;
            return Err(io::Error::other(
                "a WAV file holds at most 4 GiB, or 6 hours",
            ));
        }
        self.frames += frames.len() as u32;
        let mut levels = frames.as_flattened().iter();
        levels.try_for_each(|level| {
            self.file
                .write_all(&((level * 32767.0) as i16).to_le_bytes())
        })
    }

    /// Puts the length in the header.
    pub fn finish(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        self.write_header()?;
        self.file.flush()
    }

    fn write_header(&mut self) -> io::Result<()> {
        const PCM_IN_STEREO: u32 = 1 | 2 << 16;
        const OF_16_BITS: u32 = FRAME_BYTES | 16 << 16;
        let bytes = self.frames * FRAME_BYTES;
        let format = [16, PCM_IN_STEREO, RATE, RATE * FRAME_BYTES, OF_16_BITS];
        for (tag, words) in [
            ("RIFF", &[HEADER_BYTES - 8 + bytes][..]),
            ("WAVEfmt ", &format),
            ("data", &[bytes]),
        ] {
            self.file.write_all(tag.as_bytes())?;
            (words.iter()).try_for_each(|word| self.file.write_all(&word.to_le_bytes()))?;
        }
        Ok(())
    }
}
