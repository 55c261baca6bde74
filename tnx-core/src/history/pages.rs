//! Copies of single columns of single blocks, shared by every keyframe in which they are the same.

use bytemuck::{Pod, Zeroable};

use crate::storage::BLOCK_SLOTS;

/// One column's words.
pub(super) type Words = [u32; BLOCK_SLOTS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned(Words);

/// The name of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Page(u32);

impl Page {
    /// All zeros, and never freed: every page of a block that does not exist.
    pub const ZERO: Self = Self(0);
}

const SHEAF_PAGES: usize = 16;

pub(super) struct Pages {
    sheaves: Vec<Box<[Aligned]>>,
    holders: Vec<u32>,
    free: Vec<Page>,
}

impl Pages {
    pub fn new() -> Self {
        let mut pages = Self {
            sheaves: Vec::new(),
            holders: Vec::new(),
            free: Vec::new(),
        };
        pages.allocate();
        pages
    }

    fn allocate(&mut self) -> Page {
        let page = self.free.pop().unwrap_or_else(|| {
            if self.holders.len().is_multiple_of(SHEAF_PAGES) {
                self.sheaves
                    .push(vec![Aligned::zeroed(); SHEAF_PAGES].into());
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
        &self.sheaves[at / SHEAF_PAGES][at % SHEAF_PAGES].0
    }

    /// Makes `held` a page with these words.
    pub fn replace(&mut self, held: &mut Page, words: &Words) {
        self.release(*held);
        *held = self.allocate();
        let at = held.0 as usize;
        self.sheaves[at / SHEAF_PAGES][at % SHEAF_PAGES].0 = *words;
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
