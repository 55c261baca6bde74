//! A grid's contents: the words of one value for each cell, row by row.

use std::marker::PhantomData;
use std::sync::OnceLock;

use bytemuck::TransparentWrapper;

use super::GridLayout;
use crate::base::digest::Digest;
use crate::lanes::{Isa, Varying, Word};
use crate::{Error, Result, Shared, Vec3};

/// A grid without its type.
#[derive(Debug)]
pub struct Cells {
    pub(crate) layout: GridLayout,
    pub(crate) words: Vec<u32>,
    /// Asked for only once the grid is shared. Whoever then changes it clears this.
    pub(crate) hash: OnceLock<u64>,
}

impl Cells {
    pub(crate) fn new(layout: GridLayout, words: Vec<u32>) -> Self {
        Self {
            layout,
            words,
            hash: OnceLock::new(),
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut digest = Digest::new();
            digest.add_words(&self.layout.to_words());
            digest.add_words(&self.words);
            digest.finish()
        })
    }

    /// Each lane's cell, or `outside` where it has none.
    #[inline(always)]
    pub(crate) fn sample<T: Shared, I: Isa>(
        &self,
        position: Varying<Vec3, I>,
        outside: Varying<T, I>,
    ) -> Varying<T, I> {
        let (number, inside) = self.layout.numbers(position);
        let first = number.wrapping_mul(Word::splat(T::WORDS as u32));
        let value = Varying::load(
            #[inline(always)]
            |word| Word::gather(&self.words, first.wrapping_add(Word::splat(word as u32))),
        );
        Varying::select(inside, value, outside)
    }
}

/// By hash, so that history can compare large grids often.
impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl Eq for Cells {}

/// One `T` for each cell of a [`GridLayout`]: walls, a flow field, or the density of a crowd.
///
/// After [`Context::share_grid`](crate::Context::share_grid), hooks read it with
/// [`Tick::sample`](crate::Tick::sample).
#[derive(TransparentWrapper, derive_more::Debug)]
#[repr(transparent)]
#[transparent(Cells)]
#[debug(bound(T: Shared))]
#[debug("Grid<{}>({:?})", T::NAME, self.cells.layout)]
pub struct Grid<T> {
    pub(crate) cells: Cells,
    value: PhantomData<fn() -> T>,
}

impl<T: Shared> Grid<T> {
    /// A grid with `value` in every cell.
    ///
    /// # Errors
    ///
    /// If it would have more than [`GridLayout::MAX_WORDS`] words.
    pub fn new(layout: GridLayout, value: T) -> Result<Self> {
        Self::from_fn(layout, |_| value)
    }

    /// A grid with `value([column, row])` in each cell.
    ///
    /// # Errors
    ///
    /// If it would have more than [`GridLayout::MAX_WORDS`] words.
    pub fn from_fn(layout: GridLayout, value: impl FnMut([u32; 2]) -> T) -> Result<Self> {
        let mut grid = Self {
            cells: Cells::new(layout, vec![0; Self::words_for(layout)?]),
            value: PhantomData,
        };
        grid.fill_with(value);
        Ok(grid)
    }

    pub(crate) fn words_for(layout: GridLayout) -> Result<usize> {
        let words = layout.len().saturating_mul(T::WORDS);
        let limit = GridLayout::MAX_WORDS;
        if words <= limit {
            return Ok(words);
        }
        let [columns, rows] = layout.size();
        let name = T::NAME;
        Err(Error::Invalid(format!(
            "a grid of {columns} by {rows} `{name}`s has {words} words of 32 bits, but the limit is {limit}: use fewer cells or a smaller type"
        )))
    }

    /// Where its cells lie.
    #[inline]
    pub fn layout(&self) -> GridLayout {
        self.cells.layout
    }

    /// The value in a cell, if the grid has that cell.
    #[inline]
    pub fn get(&self, cell: [u32; 2]) -> Option<T> {
        let first = self.cells.layout.number(cell)? * T::WORDS;
        Some(T::from_words(first, &mut |at| self.cells.words[at]))
    }

    /// The value at a position, if that is on the grid.
    #[inline]
    pub fn sample(&self, position: Vec3) -> Option<T> {
        self.get(self.cells.layout.cell_at(position)?)
    }

    /// Sets a cell and returns true, or returns false if the grid has no such cell.
    #[inline]
    pub fn set(&mut self, cell: [u32; 2], value: T) -> bool {
        let Some(number) = self.cells.layout.number(cell) else {
            return false;
        };
        value.to_words(number * T::WORDS, &mut |at, word| {
            self.cells.words[at] = word
        });
        true
    }

    /// Sets the cell at a position and returns true, or returns false if that is off the grid.
    #[inline]
    pub fn set_at(&mut self, position: Vec3, value: T) -> bool {
        let cell = self.cells.layout.cell_at(position);
        cell.is_some_and(|cell| self.set(cell, value))
    }

    /// Sets each cell to `value([column, row])`, row by row.
    pub fn fill_with(&mut self, mut value: impl FnMut([u32; 2]) -> T) {
        let cells = self.cells.layout.cells();
        let words = &mut self.cells.words[..];
        cells.enumerate().for_each(|(number, cell)| {
            value(cell).to_words(number * T::WORDS, &mut |at, word| words[at] = word);
        });
    }
}

impl<T> Clone for Grid<T> {
    fn clone(&self) -> Self {
        Self::wrap(Cells::new(self.cells.layout, self.cells.words.clone()))
    }
}

impl<T> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cells.layout == other.cells.layout && self.cells.words == other.cells.words
    }
}
