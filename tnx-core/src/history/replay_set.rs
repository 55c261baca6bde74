//! The touched entities of one table during a replay, gathered into full registers.
//!
//! The table keeps the shape (flags and handles) of every entity at the tick being replayed. Its
//! words are the present's for untouched entities, and out of date for those here, unless lent.

use std::cell::RefCell;
use std::ops::Range;

use super::pages::Pages;
use super::table_snapshot::{Extent, TableSnapshot};
use crate::schema::{BLOCK_SLOTS, GENERATION, ID, offset};
use crate::storage::{Block, CommandBuffer, Plane, Table};

/// A few untouched entities, caught up.
#[derive(Default)]
pub(crate) struct CatchUpCache {
    pub block: Option<Block>,
    pub slots: Range<usize>,
    /// A tick, whether that has begun, and how many of its sweeps are done.
    pub time: (u64, bool, usize),
}

#[derive(Default)]
pub(crate) struct ReplaySet {
    /// Whether the running replay leaves this table's other entities alone.
    pub in_use: bool,
    /// Row `n` is lane `n % 1024` of block `n / 1024`.
    pub blocks: Vec<Block>,
    /// Each row's slot.
    pub slots: Vec<u32>,
    /// Each slot's row, plus one.
    rows: Vec<u32>,
    /// The rows whose entities are in the table for now, where a writer has reached them.
    lent: Vec<u32>,
    is_lent: Vec<bool>,
    /// Whether nothing has reached the table since it last began a tick.
    pub is_quiet: bool,
    /// For each of the table's blocks, what the present tick had changed.
    changed: Vec<Plane>,
    pub cache: RefCell<CatchUpCache>,
    pub commands: CommandBuffer,
}

/// Copies what a sweep needs to know of an entity beside its columns.
pub(super) fn copy_shape(from: &Block, lane: usize, to: &mut Block, to_lane: usize) {
    let source = &from.state;
    let target = &mut to.state;
    target.enabled.set(to_lane, source.enabled.get(lane));
    target.fresh.set(to_lane, source.fresh.get(lane));
    target
        .pre_physics_skip
        .set(to_lane, source.pre_physics_skip.get(lane));
    target
        .post_physics_skip
        .set(to_lane, source.post_physics_skip.get(lane));
    to.dirty
        .this_tick
        .set(to_lane, from.dirty.this_tick.get(lane));
    to.touched = true;
    for column in [ID, GENERATION] {
        to.words_mut()[column + to_lane] = from.words()[column + lane];
    }
}

/// Copies an entity's columns into a table's block, marking those that this changes.
pub(super) fn copy_back(from: &Block, lane: usize, table: &mut Table, slot: usize) {
    let info = table.info;
    let block = &mut table.blocks[slot / BLOCK_SLOTS];
    for column in (0..info.words).filter(|column| !info.is_local(*column)) {
        block.write_word(column, slot % BLOCK_SLOTS, from.word(column, lane));
    }
    block
        .dirty
        .this_tick
        .set(slot, from.dirty.this_tick.get(lane));
}

impl ReplaySet {
    #[inline]
    pub fn row_of(&self, slot: usize) -> Option<usize> {
        Some(self.rows.get(slot)?.checked_sub(1)? as usize)
    }

    /// The block and lane that hold the words of a slot that has a row, unless that is lent.
    pub fn holder(&self, slot: usize) -> Option<(&Block, usize)> {
        let row = self.row_of(slot).filter(|row| !self.is_lent[*row])?;
        Some((&self.blocks[row / BLOCK_SLOTS], row % BLOCK_SLOTS))
    }

    /// How much of its table a keyframe gives and takes now.
    pub fn extent(&self) -> Extent {
        if self.in_use {
            Extent::Shape
        } else {
            Extent::Whole
        }
    }

    /// The row of `slot`, which is added if there is none.
    pub fn add(&mut self, slot: usize, columns: usize) -> usize {
        if let Some(row) = self.row_of(slot) {
            return row;
        }
        let row = self.slots.len();
        self.rows.resize(self.rows.len().max(slot + 1), 0);
        self.rows[slot] = row as u32 + 1;
        self.slots.push(slot as u32);
        self.is_lent.push(false);
        if self.blocks.len() <= row / BLOCK_SLOTS {
            self.blocks.push(Block::new(columns));
        }
        row
    }

    /// The blocks that hold rows.
    pub fn blocks_in_use(&mut self) -> &mut [Block] {
        &mut self.blocks[..self.slots.len().div_ceil(BLOCK_SLOTS)]
    }

    /// Notes which entities the present tick changed, before the replay clears that.
    pub fn remember_changes(&mut self, table: &Table) {
        self.changed.clear();
        self.changed
            .extend(table.blocks.iter().map(|block| block.dirty.this_tick));
    }

    /// Fills the rows from a keyframe, to which the table's shape has been restored.
    pub fn fill(&mut self, table: &Table, snapshot: &TableSnapshot, pages: &Pages) {
        for (row, slot) in self.slots.iter().map(|slot| *slot as usize).enumerate() {
            let block = &mut self.blocks[row / BLOCK_SLOTS];
            let at = slot / BLOCK_SLOTS;
            let lane = slot % BLOCK_SLOTS;
            copy_shape(&table.blocks[at], lane, block, row % BLOCK_SLOTS);
            for column in 0..table.info.words {
                block.words_mut()[offset(column) + row % BLOCK_SLOTS] =
                    pages.get(snapshot.column(table, at, column))[lane];
            }
        }
        for (slot, words) in snapshot.patches(table.info.words) {
            if let Some(row) = self.row_of(slot) {
                self.blocks[row / BLOCK_SLOTS].put_words(row % BLOCK_SLOTS, words);
            }
        }
    }

    /// Marks a slot's row, which may be new, as being in the table. The caller has put it there.
    pub fn lend(&mut self, slot: usize, columns: usize) {
        let row = self.add(slot, columns);
        self.is_quiet = false;
        if !std::mem::replace(&mut self.is_lent[row], true) {
            self.lent.push(row as u32);
        }
    }

    /// Takes back the rows that are lent.
    pub fn gather(&mut self, table: &Table) {
        for row in self.lent.drain(..).map(|row| row as usize) {
            let slot = self.slots[row] as usize;
            let from = &table.blocks[slot / BLOCK_SLOTS];
            let lane = slot % BLOCK_SLOTS;
            let to = &mut self.blocks[row / BLOCK_SLOTS];
            copy_shape(from, lane, to, row % BLOCK_SLOTS);
            for column in 0..table.info.words {
                to.words_mut()[offset(column) + row % BLOCK_SLOTS] = from.word(column, lane);
            }
            self.is_lent[row] = false;
        }
    }

    /// Writes the rows into a keyframe's snapshot, in place of those that it has for the same slots.
    pub fn patch(&self, table: &Table, snapshot: &mut TableSnapshot) {
        let columns = table.info.words;
        let mut kept = 0;
        for at in 0..snapshot.patched.len() {
            if self.row_of(snapshot.patched[at] as usize).is_none() {
                snapshot.patched[kept] = snapshot.patched[at];
                snapshot
                    .rows
                    .copy_within(at * columns..(at + 1) * columns, kept * columns);
                kept += 1;
            }
        }
        snapshot.patched.truncate(kept);
        snapshot.patched.extend_from_slice(&self.slots);
        snapshot.rows.resize(snapshot.patched.len() * columns, 0);
        for row in 0..self.slots.len() {
            let words = &mut snapshot.rows[(kept + row) * columns..][..columns];
            self.blocks[row / BLOCK_SLOTS].read_words(row % BLOCK_SLOTS, words);
        }
    }

    /// Gives the untouched entities back the marks of the present tick.
    pub fn recall_changes(&self, table: &mut Table) {
        for (block, changed) in table.blocks.iter_mut().zip(&self.changed) {
            block.dirty.this_tick = *changed;
            block.touched = true;
        }
    }

    /// Moves every row into the table, none being lent, and ends this replay set's use.
    pub fn scatter(&mut self, table: &mut Table) {
        debug_assert!(self.lent.is_empty(), "a lent row would be overwritten");
        for (row, slot) in self.slots.iter().map(|slot| *slot as usize).enumerate() {
            let block = &mut table.blocks[slot / BLOCK_SLOTS];
            let lane = slot % BLOCK_SLOTS;
            if block.state.alive.get(lane) {
                copy_back(
                    &self.blocks[row / BLOCK_SLOTS],
                    row % BLOCK_SLOTS,
                    table,
                    slot,
                );
            } else {
                block.dirty.this_tick.set(
                    lane,
                    self.blocks[row / BLOCK_SLOTS].dirty.this_tick.get(row),
                );
            }
        }
        self.clear();
    }

    pub fn clear(&mut self) {
        for block in self.blocks_in_use() {
            block.state.enabled = Plane::EMPTY;
        }
        for slot in self.slots.drain(..) {
            self.rows[slot as usize] = 0;
        }
        self.is_lent.clear();
        self.cache.get_mut().slots = 0..0;
        (self.in_use, self.is_quiet) = (false, false);
    }
}
