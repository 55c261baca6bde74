//! Where a proxy points: a column and some lanes of one block. The proxies of one entity overlap,
//! so they share the block through cells.

use std::cell::Cell;
use std::sync::atomic::{AtomicU8, Ordering};

use super::{AccessPhase, EntityInfo, Field, FieldProxy, Rule, Width};
use crate::Error;
use crate::lanes::{Isa, Mask, Word};
use crate::storage::{BLOCK_SLOTS, Block, CHANGED, offset};

/// The most lanes of any instruction set.
const MAX_LANES: usize = 16;

/// A place in a block.
#[derive(Clone, Copy)]
pub struct Cursor<'a, W: Width> {
    words: &'a [Cell<u32>],
    marks: &'a [AtomicU8],
    dirty: [&'a Cell<u64>; 2],
    info: &'static EntityInfo,
    access: AccessPhase,
    column: usize,
    lane: usize,
    mask: Mask<W::Isa>,
}

impl<'a, W: Width> Cursor<'a, W> {
    /// Column 0 of the lanes from `lane` on, of which `mask` may be written.
    #[inline(always)]
    pub(crate) fn new(
        block: &'a mut Block,
        info: &'static EntityInfo,
        access: AccessPhase,
        lane: usize,
        mask: Mask<W::Isa>,
    ) -> Self {
        let lane = lane % BLOCK_SLOTS;
        let block = block.parts(info.words);
        let planes = [&mut block.dirty.this_tick, &mut block.dirty.unpublished];
        Self {
            words: Cell::from_mut(block.words).as_slice_of_cells(),
            marks: block.marks,
            dirty: planes.map(|plane| Cell::from_mut(&mut plane.0[lane / 64])),
            info,
            access,
            column: 0,
            lane,
            mask,
        }
    }

    /// The proxy of the value that starts `columns` further on.
    #[inline(always)]
    pub fn field<T: Field>(mut self, columns: usize) -> FieldProxy<'a, T, W> {
        self.column += columns;
        FieldProxy::new(self)
    }

    #[inline(always)]
    pub(crate) fn mask(&self) -> Mask<W::Isa> {
        if W::MASKED { self.mask } else { Mask::all() }
    }

    #[inline(always)]
    fn cells(&self, word: usize) -> &'a [Cell<u32>] {
        &self.words[offset(self.column + word) + self.lane..][..W::Isa::LANES]
    }

    #[inline(always)]
    pub(crate) fn load(&self, word: usize) -> Word<W::Isa> {
        let mut lanes = [0; MAX_LANES];
        if self.info.rule(self.column + word, self.access) != Rule::Hidden {
            for (lane, cell) in lanes.iter_mut().zip(self.cells(word)) {
                *lane = cell.get();
            }
        }
        Word::load(&lanes)
    }

    #[inline(always)]
    pub(crate) fn store(&self, word: usize, mask: Mask<W::Isa>, new: Word<W::Isa>) {
        let (old, column) = (self.load(word), self.column + word);
        let changed = mask & !old.equals(new);
        if !changed.any() {
            return;
        }
        let rule = self.info.rule(column, self.access);
        if rule != Rule::Open {
            panic!("{}", Error::read_only(self.info, column, rule));
        }
        let mut lanes = [0; MAX_LANES];
        Word::select(mask, new, old).store(&mut lanes);
        for (cell, lane) in self.cells(word).iter().zip(lanes) {
            cell.set(lane);
        }
        self.marks[column].store(CHANGED, Ordering::Relaxed);
        for plane in self.dirty {
            plane.set(plane.get() | u64::from(changed.bits()) << (self.lane % 64));
        }
    }
}
