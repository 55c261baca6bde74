//! A set of an entity's columns that is built at compile time, so that tests of it fold away.

/// The most 32-bit words that an entity, an event or a shared value may hold.
pub const MAX_WORDS: usize = 1024;

/// A set of column numbers below [`MAX_WORDS`].
#[derive(Clone, Copy, Debug)]
pub struct ColumnSet([u64; MAX_WORDS / 64]);

impl ColumnSet {
    pub(crate) const EMPTY: Self = Self([0; MAX_WORDS / 64]);

    pub(crate) const fn with(mut self, first: usize, count: usize) -> Self {
        let mut column = first;
        while column < first + count && column < MAX_WORDS {
            self.0[column / 64] |= 1 << (column % 64);
            column += 1;
        }
        self
    }

    #[inline(always)]
    pub(crate) const fn contains(&self, column: usize) -> bool {
        self.0[column / 64 % self.0.len()] >> (column % 64) & 1 != 0
    }
}
