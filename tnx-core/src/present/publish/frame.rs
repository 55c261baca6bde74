//! A published frame: a whole copy of the drawn blocks at one tick, and what changed in them.
//! Blocks are packed into pages, so the gap in the arena takes no memory here or on the GPU.

use std::ops::Range;

use super::changes::{Changes, LaneList};
use super::correction::Correction;
use super::{Bitplane, DRAWN_COLUMNS, DrawnBlock, Setting};
use crate::schema::BLOCK_SLOTS;
use crate::storage::Plane;

/// From this many changed slots, one copy of a whole column beats picking them out.
const WHOLE_COLUMN_SLOTS: usize = 96;

/// The drawn state of a world at one tick.
#[derive(Debug, Default)]
pub struct Frame {
    pub(super) tick: u64,
    // Boxed, so that growing never moves the pages or holds room for more than there are.
    pub(super) pages: Vec<Box<Page>>,
    /// One for each page, kept apart from them so that a scan for changes is one short read.
    pub(super) deltas: Vec<Delta>,
    packed: Vec<u32>,
    pub(super) corrections: Vec<Correction>,
    pub(super) setting: Setting,
}

impl Frame {
    /// The tick at which the frame was published. After a rollback or a correction it may be the
    /// same as the last frame's, or earlier.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Its cameras and lights.
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// How many pages there are. It never falls from one frame to the next.
    #[inline]
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// One page. A block keeps its page for as long as every frame lists it.
    ///
    /// # Panics
    /// If `index` is not below [`page_count`](Self::page_count).
    #[inline]
    pub fn page(&self, index: usize) -> &Page {
        &self.pages[index]
    }

    /// Every page, in order.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = &Page> {
        self.pages.iter().map(|page| &**page)
    }

    /// How each page differs from the frame that the subscriber received before this one.
    #[inline]
    pub fn deltas(&self) -> &[Delta] {
        &self.deltas
    }

    /// A page's changes as [`Page::pack`] writes them, or nothing if they are many.
    ///
    /// Packing is nearly free for the Brain, which has just touched each value. For the Encoder, on
    /// another core, each would be a cache miss.
    ///
    /// # Panics
    /// If `index` is not below [`page_count`](Self::page_count).
    #[inline]
    pub fn packed(&self, index: usize) -> &[u32] {
        &self.packed[self.deltas[index].packed.clone()]
    }

    /// What replays have moved since the frame that the subscriber received before this one, oldest
    /// first. A slot may come more than once, and one that is teleported is to be ignored.
    pub fn corrections(&self) -> &[Correction] {
        &self.corrections
    }

    pub(super) fn begin(&mut self, tick: u64, pages: usize) {
        self.tick = tick;
        self.packed.clear();
        self.deltas.clear();
        self.grow_to(pages);
    }

    pub(super) fn grow_to(&mut self, pages: usize) {
        if self.deltas.len() < pages {
            self.pages.resize_with(pages, Page::vacant);
            self.deltas.resize_with(pages, Delta::default);
            let most = pages * WHOLE_COLUMN_SLOTS * (1 + DRAWN_COLUMNS);
            self.packed.reserve(most - self.packed.len());
        }
    }

    /// Packs a page's changes, if they are few.
    pub(super) fn pack(&mut self, index: usize, changes: &Changes, lanes: &mut LaneList) {
        if changes.columns == 0 {
            return;
        }
        let slots = changes.slot_count();
        if slots < WHOLE_COLUMN_SLOTS {
            let words = self.packed.len()..self.packed.len() + changes.packed_words(slots);
            self.packed.resize(words.end, 0);
            self.pages[index].pack(changes, lanes, &mut self.packed[words.clone()]);
            self.deltas[index].packed = words;
        }
    }
}

/// How one page differs from the frame that the subscriber received before.
#[derive(Clone, Debug, Default)]
pub struct Delta {
    /// What changed.
    pub changes: Changes,
    /// Whether any bit of [`Page::teleported`] is set.
    pub has_teleports: bool,
    packed: Range<usize>,
}

/// A frame's copy of one block.
#[derive(Debug)]
#[repr(C, align(64))]
#[non_exhaustive]
pub struct Page {
    /// The drawn columns. Only the values of active slots mean anything.
    pub columns: [[u32; BLOCK_SLOTS]; DRAWN_COLUMNS],
    /// The slots to draw.
    pub active: Bitplane,
    /// The slots not to interpolate from the frame that the subscriber received before this one.
    pub teleported: Bitplane,
    /// The world's index of lane 0, or `None` while the page holds no block's entities.
    pub first: Option<usize>,
    /// The page that holds each of these entities' [`Extra`](super::Extra)s, if they have it.
    pub extras: [Option<u32>; super::EXTRAS],
}

impl Page {
    pub(super) fn vacant() -> Box<Self> {
        Box::new(Self {
            columns: [[0; BLOCK_SLOTS]; DRAWN_COLUMNS],
            active: Bitplane::default(),
            teleported: Bitplane::default(),
            first: None,
            extras: Default::default(),
        })
    }

    /// Writes the lanes that `changes` names, then their values, one changed column after another.
    ///
    /// # Panics
    /// If `out` is shorter than [`Changes::packed_words`].
    pub fn pack(&self, changes: &Changes, lanes: &mut LaneList, out: &mut [u32]) {
        let lanes = lanes.of(&changes.slots);
        let (indices, mut rest) = out.split_at_mut(lanes.len());
        for (index, &lane) in indices.iter_mut().zip(lanes) {
            *index = lane.into();
        }
        for (index, column) in self.columns.iter().enumerate() {
            if changes.columns >> index & 1 != 0 {
                let values;
                (values, rest) = rest.split_at_mut(lanes.len());
                for (value, &lane) in values.iter_mut().zip(lanes) {
                    *value = column[usize::from(lane) % BLOCK_SLOTS];
                }
            }
        }
    }

    /// Drops from `changes` what a replay has undone and then done again. This page was last
    /// published with the values that it holds, except where `stale` says otherwise.
    pub(super) fn narrow(
        &self,
        block: &DrawnBlock<'_>,
        stale: &Changes,
        changes: &mut Changes,
        lanes: &mut LaneList,
    ) {
        let suspects = Plane::from_fn(|word| changes.slots[word] & block.active[word]);
        changes.slots = suspects.0;
        let few = (changes.slot_count() < WHOLE_COLUMN_SLOTS).then(|| lanes.of(&suspects.0));
        let mut changed = Plane::EMPTY;
        for (index, (ours, theirs)) in self.columns.iter().zip(block.columns).enumerate() {
            if changes.columns >> index & 1 == 0 {
                continue;
            }
            let mut different = Plane::EMPTY;
            match few {
                Some(lanes) => (lanes.iter().map(|lane| usize::from(*lane)))
                    .for_each(|lane| different.set(lane, ours[lane] != theirs[lane])),
                // Where everything moves, the first column settles it.
                None if changed == suspects => break,
                None => different = Plane::where_different(ours, theirs),
            }
            if stale.columns >> index & 1 != 0 {
                different.add(&Plane(stale.slots));
            }
            let different = Plane::from_fn(|word| different.0[word] & suspects.0[word]);
            changes.columns &= !(u16::from(!different.any()) << index);
            changed.add(&different);
        }
        changes.slots = changed.0;
    }

    /// Copies from `block` the fields that `stale` names.
    pub(super) fn catch_up(
        &mut self,
        block: &DrawnBlock<'_>,
        stale: &Changes,
        lanes: &mut LaneList,
    ) {
        if stale.columns == 0 {
            return;
        }
        let columns = (self.columns.iter_mut().zip(block.columns).enumerate())
            .filter(|(index, _)| stale.columns >> index & 1 != 0)
            .map(|(_, pair)| pair);
        if stale.slot_count() >= WHOLE_COLUMN_SLOTS {
            columns.for_each(|(ours, theirs)| *ours = *theirs);
            return;
        }
        let lanes = lanes.of(&stale.slots);
        for (ours, theirs) in columns {
            for &lane in lanes {
                let lane = usize::from(lane) % BLOCK_SLOTS;
                ours[lane] = theirs[lane];
            }
        }
    }
}
