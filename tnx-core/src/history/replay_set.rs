//! The entities of one table that a replay runs, gathered into full registers.
//!
//! The table keeps the shape (flags and handles) of every entity at the tick being replayed. Its
//! words are the present's for those never lent, and otherwise out of date, unless lent now.

use std::cell::RefCell;
use std::ops::Range;

use super::pages::Pages;
use super::table_snapshot::{Extent, TableSnapshot};
use crate::schema::{BLOCK_SLOTS, GENERATION, ID, offset};
use crate::storage::{Block, CommandBuffer, Plane, Table};

/// Each word of a row in a keyframe is a cache miss, so it is asked for this many rows early.
pub(super) const ROWS_AHEAD: usize = 2;

/// What the running replay has done with a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Past {
    Nothing,
    Listed,
    Lent,
}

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
    /// What the old timeline touched: the place of a keyframe, and a slot touched before the next.
    pub touched: Vec<(u32, u32)>,
    /// Every slot that has had a row, or is sure to get one.
    pub listed: Vec<u32>,
    /// By slot.
    pasts: Vec<Past>,
    /// The column in which a row last differed from a keyframe.
    pub telling: usize,
    /// Whether nothing has reached the table since it last began a tick.
    pub is_quiet: bool,
    /// For each of the table's blocks, what the present tick had changed.
    changed: Vec<Plane>,
    pub cache: RefCell<CatchUpCache>,
    pub commands: CommandBuffer,
}

pub(super) fn row_in(blocks: &mut [Block], row: usize) -> (&mut Block, usize) {
    (&mut blocks[row / BLOCK_SLOTS], row % BLOCK_SLOTS)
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

    /// The block and lane of a row.
    fn row(&self, row: usize) -> (&Block, usize) {
        (&self.blocks[row / BLOCK_SLOTS], row % BLOCK_SLOTS)
    }

    /// The block and lane that hold the words of a slot that has a row, unless that is lent.
    pub fn holder(&self, slot: usize) -> Option<(&Block, usize)> {
        let row = self.row_of(slot).filter(|row| !self.is_lent[*row])?;
        Some(self.row(row))
    }

    /// Each row's slot, block and lane. None may be lent.
    pub fn rows(&self) -> impl Iterator<Item = (usize, (&Block, usize))> {
        let rows = self.slots.iter().enumerate();
        rows.map(|(row, slot)| (*slot as usize, self.row(row)))
    }

    pub fn is_listed(&self, slot: usize) -> bool {
        self.pasts
            .get(slot)
            .is_some_and(|past| *past != Past::Nothing)
    }

    pub fn was_lent(&self, slot: usize) -> bool {
        self.pasts[slot] == Past::Lent
    }

    fn list(&mut self, slot: usize) {
        if !self.is_listed(slot) {
            self.pasts
                .resize(self.pasts.len().max(slot + 1), Past::Nothing);
            self.pasts[slot] = Past::Listed;
            self.listed.push(slot as u32);
        }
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
        self.list(slot);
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

    /// Drops a row, none being lent. The last takes its place.
    pub fn remove(&mut self, row: usize, columns: usize) {
        let last = self.slots.len() - 1;
        self.rows[self.slots[last] as usize] = row as u32 + 1;
        self.rows[self.slots.swap_remove(row) as usize] = 0;
        self.is_lent.pop();
        // By way of the cache, as both rows may be in one block.
        let cache = self.cache.get_mut();
        cache.slots = 0..0;
        let between = cache.block.get_or_insert_with(|| Block::new(columns));
        let (from, lane) = row_in(&mut self.blocks, last);
        copy_shape(from, lane, between, 0);
        between.copy_row(0, (from, lane), columns);
        let (to, lane) = row_in(&mut self.blocks, row);
        copy_shape(between, 0, to, lane);
        to.copy_row(lane, (between, 0), columns);
        self.blocks[last / BLOCK_SLOTS]
            .state
            .enabled
            .set(last, false);
    }

    /// The blocks that hold rows.
    pub fn blocks_in_use(&mut self) -> &mut [Block] {
        &mut self.blocks[..self.slots.len().div_ceil(BLOCK_SLOTS)]
    }

    /// Lists the touched slots, and notes which entities the present tick changed before the replay
    /// clears that.
    pub fn begin(&mut self, table: &Table) {
        for touch in 0..self.touched.len() {
            self.list(self.touched[touch].1 as usize);
        }
        self.changed.clear();
        self.changed
            .extend(table.blocks.iter().map(|block| block.dirty.this_tick));
    }

    /// Adds a row for each of `slots` that has none, from a keyframe whose shape the table has.
    pub fn load(&mut self, slots: &[u32], table: &Table, snapshot: &TableSnapshot, pages: &Pages) {
        let first = self.slots.len();
        (slots.iter()).for_each(|slot| _ = self.add(*slot as usize, table.info.words));
        for row in first..self.slots.len() {
            if let Some(ahead) = self.slots.get(row + ROWS_AHEAD) {
                snapshot.prefetch_row(table, pages, *ahead as usize);
            }
            let slot = self.slots[row] as usize;
            let (block, lane) = row_in(&mut self.blocks, row);
            let from = &table.blocks[slot / BLOCK_SLOTS];
            copy_shape(from, slot % BLOCK_SLOTS, block, lane);
            // A spawn writes all the words of an empty one.
            if table.is_occupied(slot) {
                let words = block.words_mut();
                snapshot.each_word(table, pages, slot, |column, word| {
                    words[offset(column) + lane] = word
                });
            }
        }
    }

    /// Marks a slot's row, which may be new, as being in the table. The caller has put it there.
    pub fn lend(&mut self, slot: usize, columns: usize) {
        let row = self.add(slot, columns);
        self.is_quiet = false;
        self.pasts[slot] = Past::Lent;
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
            to.copy_row(row % BLOCK_SLOTS, (from, lane), table.info.words);
            self.is_lent[row] = false;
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
        for (slot, (from, lane)) in self.rows() {
            let block = &mut table.blocks[slot / BLOCK_SLOTS];
            if block.state.alive.get(slot) {
                copy_back(from, lane, table, slot);
            } else {
                let has_changed = from.dirty.this_tick.get(lane);
                block.dirty.this_tick.set(slot, has_changed);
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
        for slot in self.listed.drain(..) {
            self.pasts[slot as usize] = Past::Nothing;
        }
        self.touched.clear();
        self.is_lent.clear();
        self.cache.get_mut().slots = 0..0;
        (self.in_use, self.is_quiet) = (false, false);
    }
}
