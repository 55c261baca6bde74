//! Copies of single columns of single blocks, shared by every keyframe in which they are the same.

use memmap2::MmapMut;

use crate::Pool;
use crate::storage::{BLOCK_SLOTS, Block, offset};

/// One column's words.
pub(super) type Words = [u32; BLOCK_SLOTS];

/// The name of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Page(u32);

impl Page {
    /// All zeros, and never freed: every page of a block that does not exist.
    pub const ZERO: Self = Self(0);
}

/// Two megabytes: one huge page. A replay reads a word from each of many pages, and with small ones
/// it spends most of its time walking page tables.
const SHEAF_PAGES: usize = 512;

fn new_sheaf(is_first: bool) -> MmapMut {
    let layout = std::alloc::Layout::new::<[Words; SHEAF_PAGES]>();
    let sheaf =
        MmapMut::map_anon(layout.size()).unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
    // A small world never fills its first, and would pay for all of a huge page.
    if !is_first {
        // It is only advice, which a system may refuse.
        #[cfg(target_os = "linux")]
        let _ = sheaf.advise(memmap2::Advice::HugePage);
    }
    sheaf
}

pub(super) struct Pages {
    sheaves: Vec<MmapMut>,
    holders: Vec<u32>,
    free: Vec<Page>,
    /// The pages that wait for [`fill`](Self::fill), each with its block and column.
    unfilled: Vec<(u32, u32, u32)>,
}

impl Pages {
    pub fn new() -> Self {
        let mut pages = Self {
            sheaves: Vec::new(),
            holders: Vec::new(),
            free: Vec::new(),
            unfilled: Vec::new(),
        };
        pages.allocate();
        pages
    }

    fn allocate(&mut self) -> Page {
        let page = self.free.pop().unwrap_or_else(|| {
            if self.holders.len().is_multiple_of(SHEAF_PAGES) {
                self.sheaves.push(new_sheaf(self.sheaves.is_empty()));
            }
            self.holders.push(0);
            Page(self.holders.len() as u32 - 1)
        });
        self.holders[page.0 as usize] = 1;
        page
    }

    #[inline]
    pub fn get(&self, page: Page) -> &Words {
        let at = page.0 as usize;
        &bytemuck::cast_slice(&self.sheaves[at / SHEAF_PAGES])[at % SHEAF_PAGES]
    }

    /// Makes `held` a page with these words.
    pub fn replace(&mut self, held: &mut Page, words: &Words) {
        self.release(*held);
        *held = self.allocate();
        let at = held.0 as usize;
        bytemuck::cast_slice_mut(&mut self.sheaves[at / SHEAF_PAGES])[at % SHEAF_PAGES] = *words;
    }

    /// Makes `held` a page for a block's column, which [`fill`](Self::fill) must then copy.
    pub fn replace_later(&mut self, held: &mut Page, block: usize, column: usize) {
        self.release(*held);
        *held = self.allocate();
        self.unfilled.push((held.0, block as u32, column as u32));
    }

    /// Copies the columns that have been put off. It waits for memory, so two threads are faster.
    pub fn fill(&mut self, blocks: &[Block], pool: &Pool) {
        // The pages that a thread takes at once.
        const RUN: usize = 16;
        // Copying this many words takes about as long as sweeping an entity.
        const WORDS_PER_SWEEP: usize = 16;
        self.unfilled.sort_unstable();
        let sheaf_of = |(page, ..): &(u32, u32, u32)| *page as usize / SHEAF_PAGES;
        for jobs in self.unfilled.chunk_by(|a, b| sheaf_of(a) == sheaf_of(b)) {
            let sheaf = sheaf_of(&jobs[0]);
            let pages: &mut [Words] = bytemuck::cast_slice_mut(&mut self.sheaves[sheaf]);
            let pool = pool.if_worth(jobs.len() * BLOCK_SLOTS / WORDS_PER_SWEEP);
            pool.for_each_mut(pages.as_chunks_mut::<RUN>().0, |run, pages| {
                let first = (sheaf * SHEAF_PAGES + run * RUN) as u32;
                let own = &jobs[jobs.partition_point(|(page, ..)| *page < first)..];
                for (page, block, column) in own.iter().take_while(|job| job.0 < first + RUN as u32)
                {
                    pages[(page - first) as usize] =
                        *blocks[*block as usize].column_at(offset(*column as usize));
                }
            });
        }
        self.unfilled.clear();
    }

    /// Makes `held` the same page as `other`.
    #[inline]
    pub fn share(&mut self, held: &mut Page, other: Page) {
        if *held != other {
            self.holders[other.0 as usize] += u32::from(other != Page::ZERO);
            self.release(std::mem::replace(held, other));
        }
    }

    #[inline]
    pub fn release(&mut self, page: Page) {
        if page != Page::ZERO {
            self.holders[page.0 as usize] -= 1;
            if self.holders[page.0 as usize] == 0 {
                self.free.push(page);
            }
        }
    }

    /// The bytes of the pages in use.
    pub fn bytes(&self) -> usize {
        (self.holders.len() - self.free.len()) * size_of::<Words>()
    }
}
