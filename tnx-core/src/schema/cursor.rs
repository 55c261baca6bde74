//! Where a proxy points: a column and some lanes of one block. The proxies of one entity overlap,
//! so they share the block through cells.

use std::cell::Cell;
use std::sync::atomic::{AtomicU8, Ordering};

use super::{AccessPhase, CHANGED, EntityInfo, Rule, Width, offset};
use crate::lanes::{Isa, MAX_LANES, Mask, Word};

/// A place in a block.
#[derive(Clone, Copy)]
pub struct Cursor<'a, W: Width> {
    pub(crate) words: &'a [Cell<u32>],
    pub(crate) marks: &'a [AtomicU8],
    pub(crate) dirty: [&'a Cell<u64>; 2],
    pub(crate) info: &'static EntityInfo,
    pub(crate) access: AccessPhase,
    pub(crate) column: usize,
    pub(crate) lane: usize,
    pub(crate) mask: Mask<W::Isa>,
}

impl<'a, W: Width> Cursor<'a, W> {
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
        let old = self.load(word);
        let column = self.column + word;
        let changed = mask & !old.equals(new);
        if !changed.any() {
            return;
        }
        let rule = self.info.rule(column, self.access);
        if rule != Rule::Open {
            panic!("{}", self.info.refusal(column, rule));
        }
        let lanes = Word::select(mask, new, old).to_array();
        for (cell, lane) in self.cells(word).iter().zip(lanes) {
            cell.set(lane);
        }
        self.marks[column].store(CHANGED, Ordering::Relaxed);
        for plane in self.dirty {
            plane.set(plane.get() | u64::from(changed.bits()) << (self.lane % 64));
        }
    }
}
