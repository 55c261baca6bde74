//! Where the columns of a block lie. Proxies and storage both go by this.

/// The slots in one block.
pub const BLOCK_SLOTS: usize = 1024;

/// A cache line more than a column, so that no two columns start at the same page offset.
pub(crate) const STRIDE: usize = BLOCK_SLOTS + LINE_WORDS;

pub(crate) const LINE_WORDS: usize = 16;

/// The offsets of the two columns that hold each slot's handle.
pub(crate) const GENERATION: usize = 0;

pub(crate) const ID: usize = STRIDE;

/// The offset of an entity's column in its block.
#[inline(always)]
pub(crate) const fn offset(column: usize) -> usize {
    (column + 2) * STRIDE
}

/// A change mark that every watcher has yet to see.
pub(crate) const CHANGED: u8 = u8::MAX;
