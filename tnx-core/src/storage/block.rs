//! A block: 1,024 slots of one entity type, as one column for each 32-bit word.
//!
//! Every column lies at a constant offset from one base, so a sweep needs a single pointer and the
//! compiler can tell the columns apart.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

use super::slab::Lines;
use super::{CommandBuffer, Flags, Plane, StatePlanes};
use crate::schema::{BLOCK_SLOTS, CHANGED, GENERATION, ID, LINE_WORDS, offset};

/// Someone who asks which columns have changed since it last asked.
#[derive(Clone, Copy)]
pub(crate) enum Watcher {
    Publish = 1,
    Hash = 2,
    History = 4,
    Spatial = 8,
    /// History again, for flags and for handles, which a replay keeps apart from the columns.
    HistoryFlags = 16,
    HistoryHandles = 32,
    Physics = 64,
    View = 128,
}

/// The mark of a change to flags alone. History keeps the words of dead slots too, so it need not
/// look at any.
const FLAGGED: u8 = !(Watcher::History as u8 | Watcher::HistoryHandles as u8);

/// How many kinds of [`Extra`](crate::publish::Extra) there are.
pub const EXTRAS: usize = 2;

/// Which slots have changed, for the tick and for the Encoder.
#[derive(Default)]
pub(crate) struct DirtyBits {
    /// Since the start of the latest tick.
    pub this_tick: Plane,
    /// Since the latest publish.
    pub unpublished: Plane,
    /// In published frames that are not yet acknowledged. An acknowledgement clears only these, so
    /// it cannot clear a newer write.
    pub unacknowledged: Plane,
    /// Spawned, teleported or relocated since the latest publish.
    pub teleported: Plane,
    /// In earlier ticks, since the latest physics step.
    pub since_physics: Plane,
}

impl DirtyBits {
    #[inline(always)]
    pub fn mark(&mut self, word: usize, lanes: u64) {
        self.this_tick.0[word % Plane::WORDS] |= lanes;
        self.unpublished.0[word % Plane::WORDS] |= lanes;
    }
}

/// 1,024 slots of one entity type. The words of a slot that is not alive mean nothing.
pub struct Block {
    lines: Lines,
    /// One change mark for each column. Atomic only so that hashing can clear its bit by `&self`.
    marks: Box<[AtomicU8]>,
    /// The change mark of the block as a whole: its flags, its handles, and so every column.
    reshaped: AtomicU8,
    /// Whether `dirty.this_tick` or `state.fresh` may have a bit set.
    pub(crate) touched: bool,
    /// Its distance, in blocks, from its group's end of the arena. An empty block has none.
    pub(crate) rank: Option<u32>,
    /// Where the next block's columns probably are. It is only ever prefetched.
    pub(crate) next_address: usize,
    pub(crate) state: StatePlanes,
    pub(crate) scalar_skip: Plane,
    pub(crate) dirty: DirtyBits,
    /// Each slot's `Material` in one word, as of the latest publish.
    pub(crate) drawn_materials: Option<Box<[u32; BLOCK_SLOTS]>>,
    /// A bit for each drawn column that the latest publish found changed.
    pub(crate) drawn_changes: [u16; 1 + EXTRAS],
    /// The hash of each column, then that of the flags and handles.
    pub(crate) hashes: Box<[AtomicU64]>,
    /// What this block's hooks have asked for in the current sweep.
    pub(crate) commands: CommandBuffer,
    /// The shared values that hooks have ever read here, as `SharedValues::bit`s.
    pub(crate) shared_read: u64,
}

/// A plain copy of a block's flags and words.
pub(crate) struct BlockCopy {
    pub state: StatePlanes,
    pub words: Vec<u32>,
}

/// A block's parts, borrowed apart for a writer.
pub(crate) struct BlockParts<'a> {
    pub words: &'a mut [u32],
    pub marks: &'a mut [AtomicU8],
    pub dirty: &'a mut DirtyBits,
    pub commands: &'a mut CommandBuffer,
    pub shared_read: &'a mut u64,
}

impl Block {
    pub(crate) fn new(columns: usize) -> Self {
        Self::in_lines(columns, Lines::new(Self::lines_for(columns)))
    }

    pub(super) const fn lines_for(columns: usize) -> usize {
        offset(columns) / LINE_WORDS
    }

    pub(super) fn in_lines(columns: usize, lines: Lines) -> Self {
        Self {
            next_address: lines.as_ptr().addr(),
            lines,
            marks: (0..columns).map(|_| AtomicU8::new(CHANGED)).collect(),
            reshaped: AtomicU8::new(CHANGED),
            touched: false,
            rank: None,
            state: StatePlanes::default(),
            scalar_skip: Plane::EMPTY,
            dirty: DirtyBits::default(),
            drawn_materials: None,
            drawn_changes: [0; _],
            hashes: (0..=columns).map(|_| AtomicU64::new(0)).collect(),
            commands: CommandBuffer::default(),
            shared_read: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u32] {
        bytemuck::cast_slice(&self.lines)
    }

    /// The words, for a writer that gives a slot a new entity and marks no column.
    #[inline(always)]
    pub(crate) fn words_for_arrival(&mut self) -> &mut [u32] {
        *self.reshaped.get_mut() = CHANGED;
        self.words_mut()
    }

    /// The words, for a writer whose changes nobody watches, or who marks them.
    #[inline(always)]
    pub(crate) fn words_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    /// The parts for writing an entity of `columns` words. A constant there removes every later
    /// bounds check.
    #[inline(always)]
    pub(crate) fn parts(&mut self, columns: usize) -> BlockParts<'_> {
        self.touched = true;
        BlockParts {
            words: &mut bytemuck::cast_slice_mut(&mut self.lines)[..offset(columns)],
            marks: &mut self.marks[..columns],
            dirty: &mut self.dirty,
            commands: &mut self.commands,
            shared_read: &mut self.shared_read,
        }
    }

    /// The column that starts at `offset`.
    #[inline(always)]
    pub(crate) fn column_at(&self, offset: usize) -> &[u32; BLOCK_SLOTS] {
        let column = self.words()[offset..].first_chunk();
        column.expect("a column lies inside its block")
    }

    /// The id and generation of the entity in `lane`.
    #[inline(always)]
    pub(crate) fn identity(&self, lane: usize) -> (u32, u32) {
        (self.words()[ID + lane], self.words()[GENERATION + lane])
    }

    /// Whether a living entity of this generation is in `lane`.
    #[inline(always)]
    pub(crate) fn holds(&self, lane: usize, generation: u32) -> bool {
        self.state.alive.get(lane) && self.words()[GENERATION + lane % BLOCK_SLOTS] == generation
    }

    /// Records that flags have changed in `lanes` of a plane's `word`.
    #[inline(always)]
    pub(crate) fn reshape(&mut self, word: usize, lanes: u64) {
        *self.reshaped.get_mut() |= FLAGGED;
        self.touched = true;
        self.dirty.mark(word, lanes);
    }

    /// Records that `lane` holds a new entity.
    #[inline(always)]
    pub(crate) fn arrive(&mut self, lane: usize) {
        let word = lane / 64;
        let bit = 1 << (lane % 64);
        self.reshape(word, bit);
        *self.reshaped.get_mut() |= Watcher::HistoryHandles as u8;
        self.dirty.teleported.0[word] |= bit;
    }

    /// Records that the block has another place in its arena.
    pub(super) fn relocate(&mut self) {
        *self.reshaped.get_mut() |= Watcher::Publish as u8;
        self.dirty.unpublished = self.state.alive;
        self.dirty.teleported = self.state.alive;
    }

    /// Makes `columns` of one slot news to the Encoder alone.
    pub(crate) fn redraw(&mut self, columns: std::ops::Range<usize>, lane: usize) {
        for mark in &mut self.marks[columns] {
            *mark.get_mut() |= Watcher::Publish as u8;
        }
        self.dirty.unpublished.set(lane, true);
    }

    /// Whether flags or handles have changed since `watcher` last asked.
    pub(crate) fn take_reshaped(&self, watcher: Watcher) -> bool {
        take_mark(&self.reshaped, watcher)
    }

    /// Whether `column` has been written since `watcher` last asked.
    pub(crate) fn take_changed(&self, column: usize, watcher: Watcher) -> bool {
        take_mark(&self.marks[column], watcher)
    }

    /// As [`Self::take_reshaped`], but the mark stays.
    pub(crate) fn is_reshaped(&self, watcher: Watcher) -> bool {
        self.reshaped.load(Ordering::Relaxed) & watcher as u8 != 0
    }

    /// As [`Self::take_changed`], but the mark stays.
    pub(crate) fn is_changed(&self, column: usize, watcher: Watcher) -> bool {
        self.marks[column].load(Ordering::Relaxed) & watcher as u8 != 0
    }

    /// Makes last tick's spawns Active and forgets which slots that tick changed.
    pub(crate) fn begin_tick(&mut self) {
        if std::mem::take(&mut self.touched) {
            self.dirty.since_physics.add(&self.dirty.this_tick);
            self.dirty.this_tick = Plane::EMPTY;
            if self.state.fresh.any() {
                self.state.fresh = Plane::EMPTY;
                // The Encoder draws a fresh entity already, so it has nothing new to learn.
                *self.reshaped.get_mut() |= FLAGGED & !(Watcher::Publish as u8);
            }
        }
    }

    /// Frees the slots in `lanes`.
    pub(crate) fn free(&mut self, lanes: &Plane) {
        self.state.clear(lanes);
        self.scalar_skip.remove(lanes);
        *self.reshaped.get_mut() |= FLAGGED & !(Watcher::Publish as u8);
    }

    /// Makes all of the block news to history.
    pub(crate) fn renew_for_history(&mut self) {
        *self.reshaped.get_mut() |= !FLAGGED | Watcher::HistoryFlags as u8;
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.state.alive.any() && !self.state.tombstone.any()
    }

    pub(crate) fn flags(&self, lane: usize) -> Flags {
        let mut flags = self.state.flags(lane);
        for (flag, plane) in [
            (Flags::SCALAR_SKIP, &self.scalar_skip),
            (Flags::DIRTIED_FRAME, &self.dirty.this_tick),
            (Flags::DIRTY, &self.dirty.unpublished),
            (Flags::DIRTY, &self.dirty.unacknowledged),
        ] {
            if plane.get(lane) {
                flags |= flag;
            }
        }
        flags
    }
}

/// Callers that share a block never overlap: hashing holds a lock, and the others have `&mut`.
fn take_mark(mark: &AtomicU8, watcher: Watcher) -> bool {
    let bits = mark.load(Ordering::Relaxed);
    mark.store(bits & !(watcher as u8), Ordering::Relaxed);
    bits & watcher as u8 != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_start_on_cache_lines_at_distinct_page_offsets() {
        let block = Block::new(30);
        let start = |column| block.column_at(offset(column)).as_ptr() as usize;
        let mut page_offsets: Vec<usize> = (0..30).map(|column| start(column) % 4096).collect();
        assert!(page_offsets.iter().all(|offset| offset % 64 == 0));
        page_offsets.sort_unstable();
        page_offsets.dedup();
        assert_eq!(page_offsets.len(), 30);
    }
}
