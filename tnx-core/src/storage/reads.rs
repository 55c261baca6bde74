//! What hooks have read of other entities, so that a correction can find those that it affects.

/// Past this many single reads, they count as reads of their whole tables.
const MAX_SINGLES: usize = 1 << 16;

/// The hooks of one period in one table, as readers of another table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Readers {
    pub table: u32,
    pub every: u32,
    pub target: u32,
}

/// One read by the entity in `slot`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SingleRead {
    pub readers: Readers,
    pub slot: u32,
    pub of: Subject,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    /// What is in this slot, by its handle.
    Slot(u32),
    /// A place far from where the reader stood, as after a teleport.
    Place { x: i32, z: i32, radius: u32 },
}

#[derive(Debug, Default)]
pub(crate) struct Reads {
    /// How far along x or z each has looked, from where it stood at the boundary.
    pub reaches: Vec<(Readers, u32)>,
    pub singles: Vec<SingleRead>,
}

impl Reads {
    /// The reach of readers that may have looked anywhere.
    pub const EVERYWHERE: u32 = u32::MAX;

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.reaches.is_empty() && self.singles.is_empty()
    }

    pub fn clear(&mut self) {
        self.reaches.clear();
        self.singles.clear();
    }

    pub fn extend_reach(&mut self, readers: Readers, reach: u32) {
        match self.reaches.iter_mut().find(|(own, _)| *own == readers) {
            Some((_, own)) => *own = reach.max(*own),
            None => self.reaches.push((readers, reach)),
        }
    }

    /// Moves all of `other` here.
    pub fn absorb(&mut self, other: &mut Self) {
        for (readers, reach) in other.reaches.drain(..) {
            self.extend_reach(readers, reach);
        }
        if self.singles.len() + other.singles.len() <= MAX_SINGLES {
            return self.singles.append(&mut other.singles);
        }
        other.singles.dedup_by_key(|read| read.readers);
        for read in other.singles.drain(..) {
            self.extend_reach(read.readers, Self::EVERYWHERE);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.singles[..])
    }
}
