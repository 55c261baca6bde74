//! Reads and writes of one slot, under the rules of the access phase. A write marks only what it
//! changes.

use std::convert::identity;
use std::hint::cold_path;

use super::{Block, Plane};
use crate::lanes::{OneLane, Word, prefetch};
use crate::schema::{AccessPhase, BLOCK_SLOTS, CHANGED, EntityInfo, Field, Rule, offset};
use crate::{Entity, Error, Result};

impl Block {
    /// Reads the value that starts at column `first`. What the phase hides reads as zeros.
    #[inline(always)]
    pub(crate) fn read<T: Field>(
        &self,
        info: &EntityInfo,
        first: usize,
        lane: usize,
        access: AccessPhase,
    ) -> T {
        let words = &self.words()[..offset(first + T::WORDS)];
        T::from_words(
            first,
            &mut identity(
                #[inline(always)]
                |column| match info.rule(column, access) {
                    Rule::Hidden => 0,
                    _ => words[offset(column) + lane % BLOCK_SLOTS],
                },
            ),
        )
    }

    /// Writes the words in which `new` differs from `old`, or nothing if any of them is read-only.
    ///
    /// Comparing values instead of memory lets the compiler drop every column that the caller
    /// leaves alone, along with its load.
    #[inline(always)]
    pub(crate) fn write<T: Field>(
        &mut self,
        info: &EntityInfo,
        first: usize,
        lane: usize,
        access: AccessPhase,
        (old, new): (T, T),
    ) -> Result<()> {
        let old = old.splat::<OneLane>();
        let new = new.splat::<OneLane>();
        let mut refused = None;
        T::zip(
            &old,
            &new,
            first,
            &mut identity(
                #[inline(always)]
                |column, old: Word<OneLane>, new: Word<OneLane>| {
                    if info.rule(column, access) != Rule::Open && old.lane(0) != new.lane(0) {
                        refused = Some(column);
                    }
                    new
                },
            ),
        );
        if let Some(column) = refused {
            return Err(Error::read_only(info, column, info.rule(column, access)));
        }

        let lane = lane % BLOCK_SLOTS;
        let block = self.parts(first + T::WORDS);
        let mut changed = false;
        T::zip(
            &old,
            &new,
            first,
            &mut identity(
                #[inline(always)]
                |column, old: Word<OneLane>, new: Word<OneLane>| {
                    if old.lane(0) != new.lane(0) {
                        block.words[offset(column) + lane] = new.lane(0);
                        // In a run of writes, stores set the pace, and a test costs less.
                        if *block.marks[column].get_mut() != CHANGED {
                            cold_path();
                            *block.marks[column].get_mut() = CHANGED;
                        }
                        changed = true;
                    }
                    new
                },
            ),
        );
        block
            .dirty
            .mark(lane / 64, u64::from(changed) << (lane % 64));
        Ok(())
    }

    /// Changes an entity through a copy.
    #[inline(always)]
    pub(crate) fn update<E: Entity, R>(
        &mut self,
        lane: usize,
        access: AccessPhase,
        change: impl FnOnce(&mut E) -> R,
    ) -> Result<R> {
        let old: E = self.read(E::INFO, 0, lane, access);
        let mut new = old;
        let result = change(&mut new);
        self.write(E::INFO, 0, lane, access, (old, new))?;
        Ok(result)
    }

    #[inline(always)]
    pub(crate) fn word(&self, column: usize, lane: usize) -> u32 {
        self.words()[offset(column) + lane]
    }

    /// Asks for the first `columns` words of a slot.
    pub(crate) fn prefetch_row(&self, lane: usize, columns: usize) {
        let start = self.words().as_ptr().addr();
        (0..columns)
            .for_each(|column| prefetch(start + size_of::<u32>() * (offset(column) + lane)));
    }

    /// Writes every column of a slot from a lane of another block, and marks nothing.
    pub(crate) fn copy_row(&mut self, lane: usize, from: (&Self, usize), columns: usize) {
        for column in 0..columns {
            self.words_mut()[offset(column) + lane] = from.0.word(column, from.1);
        }
    }

    /// Writes a whole column, whatever the rules.
    pub(crate) fn overwrite(&mut self, column: usize, words: &[u32; BLOCK_SLOTS]) {
        let different = Plane::where_different(self.column_at(offset(column)), words);
        if different.any() {
            let block = self.parts(column + 1);
            block.words[offset(column)..][..BLOCK_SLOTS].copy_from_slice(words);
            *block.marks[column].get_mut() = CHANGED;
            block.dirty.this_tick.add(&different);
            block.dirty.unpublished.add(&different);
        }
    }

    /// Copies every column of a slot into `words`.
    pub(crate) fn read_words(&self, lane: usize, words: &mut [u32]) {
        for (column, word) in words.iter_mut().enumerate() {
            *word = self.words()[offset(column) + lane];
        }
    }

    /// Writes one word, whatever the rules.
    pub(crate) fn write_word(&mut self, column: usize, lane: usize, word: u32) {
        let block = self.parts(column + 1);
        if std::mem::replace(&mut block.words[offset(column) + lane], word) != word {
            *block.marks[column].get_mut() = CHANGED;
            block.dirty.mark(lane / 64, 1 << (lane % 64));
        }
    }
}
