//! Copies of single columns of single blocks, shared by every keyframe in which they are the same.

use std::mem::take;

use crate::base::threads::Pool;
use crate::lanes::copy_uncached;
use crate::schema::{BLOCK_SLOTS, offset};
use crate::storage::{Block, Slab};

/// One column's words.
pub(crate) type Words = [u32; BLOCK_SLOTS];

/// The name of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Page(u32);

impl Page {
    /// All zeros, and never freed: every page of a block that does not exist.
    pub const ZERO: Self = Self(0);
}

/// A chunk is one huge page. A replay reads a word from each of many pages, and with small ones it
/// spends most of its time walking page tables.
const CHUNK_PAGES: usize = Slab::BYTES / size_of::<Words>();

#[derive(Default)]
pub(crate) struct Pages {
    chunks: Vec<Slab>,
    holders: Vec<u32>,
    free: Vec<Page>,
    /// The pages that wait for [`fill`](Self::fill), each with its block and column.
    unfilled: Vec<(u32, u32, u32)>,
    /// Only the memory of that call's list.
    jobs: Vec<Job<'static>>,
}

/// A page, and the block and column to copy there.
type Job<'a> = (&'a mut Words, u32, u32);

/// An empty list in the same memory, for pages of another borrow.
fn emptied<'a>(jobs: Vec<Job<'_>>) -> Vec<Job<'a>> {
    jobs.into_iter().map_while(|_| None).collect()
}

impl Pages {
    pub fn new() -> Self {
        let mut pages = Self::default();
        pages.allocate();
        pages
    }

    fn allocate(&mut self) -> Page {
        let page = self.free.pop().unwrap_or_else(|| {
            if self.holders.len().is_multiple_of(CHUNK_PAGES) {
                // A small world never fills its first, and would pay for all of a huge page.
                self.chunks.push(Slab::new(!self.chunks.is_empty()));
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
        &bytemuck::cast_slice(&self.chunks[at / CHUNK_PAGES])[at % CHUNK_PAGES]
    }

    /// Makes `held` a page that starts with these words.
    pub fn replace(&mut self, held: &mut Page, words: &[u32]) {
        self.release(*held);
        *held = self.allocate();
        let at = held.0 as usize;
        let pages: &mut [Words] = bytemuck::cast_slice_mut(&mut self.chunks[at / CHUNK_PAGES]);
        pages[at % CHUNK_PAGES][..words.len()].copy_from_slice(words);
    }

    /// Makes `held` a page for a block's column, which [`fill`](Self::fill) must then copy.
    pub fn replace_later(&mut self, held: &mut Page, block: usize, column: usize) {
        self.release(*held);
        *held = self.allocate();
        self.unfilled.push((held.0, block as u32, column as u32));
    }

    /// Copies the columns that have been put off. It waits for memory, so two threads are faster.
    pub fn fill(&mut self, blocks: &[Block], pool: &Pool) {
        // Copying this many words takes about as long as sweeping an entity.
        const WORDS_PER_SWEEP: usize = 16;
        // A window of keyframes this large outgrows the caches anyway.
        const UNCACHED_FROM: usize = 128;
        let column = |block: u32, at: u32| blocks[block as usize].column_at(offset(at as usize));
        let is_large = self.unfilled.len() >= UNCACHED_FROM;
        let pool = pool.if_worth(self.unfilled.len() * BLOCK_SLOTS / WORDS_PER_SWEEP);
        self.unfilled.sort_unstable();
        let mut jobs = emptied(take(&mut self.jobs));
        let mut chunks = self.chunks.iter_mut();
        let mut rest = &mut [][..];
        let mut next = 0;
        for (page, block, at) in self.unfilled.iter().copied() {
            let mut gap = page as usize - next;
            while gap >= rest.len() {
                gap -= rest.len();
                rest = bytemuck::cast_slice_mut(chunks.next().expect("a page lies in a chunk"));
            }
            rest = &mut take(&mut rest)[gap..];
            jobs.extend(rest.split_off_first_mut().map(|page| (page, block, at)));
            next = page as usize + 1;
        }
        // Each thread then takes the blocks that it has swept.
        jobs.sort_unstable_by_key(|(_, block, at)| (*block, *at));
        pool.for_each_mut(&mut jobs, |_, (page, block, at)| match is_large {
            true => copy_uncached(page, column(*block, *at)),
            false => **page = *column(*block, *at),
        });
        self.jobs = emptied(jobs);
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
