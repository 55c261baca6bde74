//! A published frame: a whole copy of the drawn blocks at one tick, and what changed in them.
//! Blocks are packed into pages, so the gap in the arena takes no memory here or on the GPU.

use super::{BLOCK_SLOTS, Bitplane, Changes, DRAWN_COLUMNS, DrawnBlock, set_lanes};

/// From this many changed slots, one copy of a whole column beats picking them out.
const WHOLE_COLUMN_SLOTS: usize = 96;

/// The drawn state of a world at one tick.
#[derive(Debug, Default)]
pub struct Frame {
    pub(super) tick: u64,
    // Boxed, so that growing never moves the pages or holds room for more than there are.
    #[expect(clippy::vec_box)]
    pub(super) pages: Vec<Box<Page>>,
}

impl Frame {
    /// The tick at which the frame was published.
    pub fn tick(&self) -> u64 {
        self.tick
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
    pub warped: Bitplane,
    /// What changed since the frame that the subscriber received before this one.
    pub changes: Changes,
    /// The world's index of lane 0, or `None` while no block uses the page.
    pub first: Option<usize>,
}

impl Page {
    pub(super) fn vacant() -> Box<Self> {
        Box::new(Self {
            columns: [[0; BLOCK_SLOTS]; DRAWN_COLUMNS],
            active: Bitplane::default(),
            warped: Bitplane::default(),
            changes: Changes::default(),
            first: None,
        })
    }

    /// Copies from `block` the fields that `stale` names. `scratch` is working room.
    pub(super) fn catch_up(
        &mut self,
        block: &DrawnBlock<'_>,
        stale: &Changes,
        scratch: &mut [u16; BLOCK_SLOTS],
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
        let lanes = set_lanes(&stale.slots, scratch);
        for (ours, theirs) in columns {
            for &lane in lanes {
                let lane = usize::from(lane) % BLOCK_SLOTS;
                ours[lane] = theirs[lane];
            }
        }
    }
}
