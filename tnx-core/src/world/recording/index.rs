//! Where a recording's snapshots are, and how far the ticks after each one count.

use std::io::{self, Read};

use super::chunk::{Chunk, HEADER, Kind};

/// A snapshot, and the runs that follow it.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    /// The snapshot's place in the file.
    pub place: u64,
    pub start: u64,
    pub end: u64,
    /// Whether playing has to restore it, as the segment before does not lead there.
    pub is_jump: bool,
}

#[derive(Default)]
pub(super) struct Index {
    /// Each starts later than the one before, and at or after its end.
    pub segments: Vec<Segment>,
    pub is_finished: bool,
}

impl Index {
    /// Reads on from the header, as far as the chunks are whole.
    pub fn read(file: &mut impl Read) -> io::Result<Self> {
        let mut index = Self::default();
        let mut place = HEADER as u64;
        while !index.is_finished
            && let Some(chunk) = Chunk::read(file, place)?
            && index.add(&chunk, place).is_some()
        {
            place += chunk.size();
        }
        Ok(index)
    }

    fn add(&mut self, chunk: &Chunk, place: u64) -> Option<()> {
        match chunk.kind {
            Kind::End => self.is_finished = true,
            Kind::Run => {
                let last = self.segments.last_mut()?;
                last.end = last.end.checked_add(chunk.run()?.0.ticks())?;
            }
            Kind::Jump | Kind::SeekPoint => {
                let (start, ..) = chunk.state()?;
                let follows = |last: &Segment| last.start < start && last.end == start;
                let is_jump =
                    chunk.kind == Kind::Jump || !self.segments.last().is_some_and(follows);
                // What a rollback has discarded is not played, nor a state that no tick follows.
                while self
                    .segments
                    .pop_if(|last| last.start >= start.min(last.end))
                    .is_some()
                {}
                if let Some(last) = self.segments.last_mut() {
                    last.end = last.end.min(start);
                }
                self.segments.push(Segment {
                    place,
                    start,
                    end: start,
                    is_jump,
                });
            }
        }
        Some(())
    }
}
