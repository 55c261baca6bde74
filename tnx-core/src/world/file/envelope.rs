//! The header, checksum and compression around the sections. Sizes are checked before any is
//! believed.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::bytes::{Decoded, Reader, Refusal, Writer, damaged, ensure};

/// A kind of binary file, told by its first bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Save,
    Snapshot,
    Recording,
}

impl Format {
    pub const fn magic(self) -> &'static [u8; MAGIC] {
        match self {
            Self::Save => b"tnxsave\n",
            Self::Snapshot => b"tnxsnap\n",
            Self::Recording => b"tnxplay\n",
        }
    }

    /// Its name, and what reads it.
    fn described(self) -> (&'static str, &'static str) {
        match self {
            Self::Save => ("save", "`World::load` or `--load`"),
            Self::Snapshot => ("snapshot", "`World::restore`"),
            Self::Recording => ("recording", "`Replay::open` or `--replay`"),
        }
    }

    /// Fails with advice if `bytes` are one of these formats, where a `wanted` was expected.
    pub fn refuse_any(bytes: &[u8], wanted: &str) -> Result<(), String> {
        let mut all = [Self::Save, Self::Snapshot, Self::Recording].into_iter();
        match all
            .find(|format| bytes.starts_with(format.magic()))
            .map(Self::described)
        {
            Some((name, reader)) => Err(format!("this is a {name}, not a {wanted}: use {reader}")),
            None => Ok(()),
        }
    }

    /// Fails unless `bytes` start like this format, as far as they go.
    pub fn check(self, bytes: &[u8]) -> Result<(), String> {
        if bytes
            .iter()
            .zip(self.magic())
            .all(|(byte, magic)| byte == magic)
        {
            return Ok(());
        }
        let (name, _) = self.described();
        Self::refuse_any(bytes, name)?;
        Err(format!(
            "this is not a {name}: for a scene, use `load_scene` or `--scene`"
        ))
    }
}

const MAGIC: usize = 8;
/// The format of all three kinds of file. It goes up when a section's layout changes, or the
/// engine's results do: a new section needs none.
pub(crate) const VERSION: u32 = 2;
/// The most bytes in a save, compressed or not.
pub(crate) const MAX_BYTES: u64 = 1 << 31;
/// The magic, the version, and the sections' size before and after compression.
pub(crate) const HEADER: usize = MAGIC + 4 + 2 * 8;
const CHECKSUM: usize = 8;
/// LZ4 cannot shrink anything further.
const MAX_RATIO: u64 = 255;

pub(crate) fn check_size(bytes: u64) -> Decoded<()> {
    match bytes {
        ..=MAX_BYTES => Ok(()),
        _ => Err(Refusal::File(format!(
            "has {bytes} bytes, but the limit is {MAX_BYTES} (2 GiB)"
        ))),
    }
}

pub(crate) fn seal(format: Format, sections: &[u8]) -> Vec<u8> {
    let mut out = Writer::default();
    let packed = lz4_flex::block::compress(sections);
    out.bytes.extend(format.magic());
    out.word(VERSION);
    out.long(sections.len() as u64);
    out.long(packed.len() as u64);
    out.bytes.extend(packed);
    out.long(xxh3_64(&out.bytes));
    out.bytes
}

/// The size of the sections and that of the whole save, from its first [`HEADER`] bytes.
pub(crate) fn sizes(format: Format, save: &[u8]) -> Decoded<(usize, usize)> {
    format.check(save)?;
    let Some(header) = save.get(MAGIC..HEADER) else {
        return Err(Refusal::File(format!(
            "is cut off after {} bytes",
            save.len()
        )));
    };
    let mut header = Reader::new(header);
    let version = header.word()?;
    let sections = header.long()?;
    let packed = header.long()?;
    if !(1..=VERSION).contains(&version) {
        return Err(Refusal::File(format!(
            "has format {version}, but this build reads up to format {VERSION}: use the build that wrote it, or a newer one"
        )));
    }
    check_size(sections.max(packed))?;
    ensure(sections <= packed * MAX_RATIO, "its sizes disagree")?;
    Ok((sections as usize, HEADER + packed as usize + CHECKSUM))
}

/// Whether a file that has been opened was made by an earlier version of the engine.
pub(crate) fn is_earlier(save: &[u8]) -> bool {
    !save[MAGIC..].starts_with(&VERSION.to_le_bytes())
}

pub(crate) fn open(format: Format, save: &[u8]) -> Decoded<Vec<u8>> {
    let (size, whole) = sizes(format, save)?;
    if save.len() < whole {
        let len = save.len();
        return Err(Refusal::File(format!(
            "is cut off after {len} of {whole} bytes"
        )));
    }
    ensure(save.len() == whole, "there are bytes after its end")?;
    let (checked, checksum) = save.split_at(whole - CHECKSUM);
    let matches = xxh3_64(checked).to_le_bytes() == checksum;
    ensure(matches, "its checksum is wrong")?;
    let mut sections = vec![0; size];
    match lz4_flex::block::decompress_into(&checked[HEADER..], &mut sections) {
        Ok(len) if len == size => Ok(sections),
        _ => Err(damaged("it does not decompress to its stated size")),
    }
}
