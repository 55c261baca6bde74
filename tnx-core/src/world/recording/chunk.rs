//! The framing of a recording: a header, then chunks, each a kind, a length, a body and a checksum.
//! The checksum takes in the chunk's place, so that none can go missing unnoticed.

use std::io::{self, Read};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::run::Run;
use crate::world::file::envelope::{Format, MAX_BYTES, VERSION};

/// The magic and the version.
pub(super) const HEADER: usize = 12;
/// The kind and the length.
const LEAD: usize = 5;
const CHECKSUM: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A tick, its hash and a snapshot, of a state that the ticks before it do not lead to.
    Jump,
    /// The same, of a state that they do lead to. Only seeking needs it.
    SeekPoint,
    /// The hash after a [`Run`], and that run.
    Run,
    /// The recorder was finished.
    End,
}

pub(super) struct Chunk {
    pub kind: Kind,
    pub body: Vec<u8>,
}

pub(super) fn header() -> Vec<u8> {
    [&Format::Recording.magic()[..], &VERSION.to_le_bytes()].concat()
}

/// Checks up to [`HEADER`] first bytes of a file, and says whether an earlier version made it.
pub(super) fn check_header(bytes: &[u8]) -> Result<bool, String> {
    Format::Recording.check(bytes)?;
    let word = bytes.last_chunk().filter(|_| bytes.len() == HEADER);
    match word.map_or(VERSION, |word| u32::from_le_bytes(*word)) {
        version @ 1..=VERSION => Ok(version < VERSION),
        version => Err(format!(
            "the recording has format {version}, but this build plays up to format {VERSION}: use the build that made it"
        )),
    }
}

fn checksum(kind: Kind, body: &[u8], place: u64) -> [u8; CHECKSUM] {
    (xxh3_64_with_seed(body, place << 8 | kind as u64) as u32).to_le_bytes()
}

/// The bytes of a chunk that starts at byte `place` of the file.
pub(super) fn encode(kind: Kind, body: &[u8], place: u64) -> io::Result<Vec<u8>> {
    if body.len() as u64 > MAX_BYTES {
        return Err(io::Error::other("a snapshot is over the limit of 2 GiB"));
    }
    let len = (body.len() as u32).to_le_bytes();
    Ok([&[kind as u8][..], &len, body, &checksum(kind, body, place)].concat())
}

impl Chunk {
    /// The chunk at byte `place`, where `file` stands, unless it is cut off or damaged.
    pub fn read(file: &mut impl Read, place: u64) -> io::Result<Option<Self>> {
        let mut lead = Vec::with_capacity(LEAD);
        file.take(LEAD as u64).read_to_end(&mut lead)?;
        let Ok([kind, len @ ..]) = <[u8; LEAD]>::try_from(lead) else {
            return Ok(None);
        };
        let kinds = [Kind::Jump, Kind::SeekPoint, Kind::Run, Kind::End];
        let len = u32::from_le_bytes(len);
        let Some(&kind) = kinds
            .get(usize::from(kind))
            .filter(|_| u64::from(len) <= MAX_BYTES)
        else {
            return Ok(None);
        };
        // It grows with the bytes that are there, whatever the length claims.
        let mut body = Vec::new();
        file.take(u64::from(len) + CHECKSUM as u64)
            .read_to_end(&mut body)?;
        let written = body.split_off(body.len().min(len as usize));
        Ok((written == checksum(kind, &body, place)).then_some(Self { kind, body }))
    }

    /// Its bytes in the file.
    pub fn size(&self) -> u64 {
        (LEAD + self.body.len() + CHECKSUM) as u64
    }

    /// The ticks of a run, and the hash after them.
    pub fn run(&self) -> Option<(Run, u64)> {
        let (hash, run) = self
            .body
            .split_first_chunk()
            .filter(|_| self.kind == Kind::Run)?;
        let run = Run::decode(run).filter(|run| run.ticks() > 0)?;
        Some((run, u64::from_le_bytes(*hash)))
    }

    /// The tick, the hash and the snapshot of a jump or a landmark.
    pub fn state(&self) -> Option<(u64, u64, &[u8])> {
        let (tick, rest) = self.body.split_first_chunk()?;
        let (hash, snapshot) = rest.split_first_chunk()?;
        Some((
            u64::from_le_bytes(*tick),
            u64::from_le_bytes(*hash),
            snapshot,
        ))
    }
}
