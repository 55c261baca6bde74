//! The barrier: what history does when code outside an entity's hooks reads or writes it.

use std::cell::Ref;

use super::History;
use super::replay_set::copy_back;
use crate::Context;
use crate::schema::AccessPhase;
use crate::storage::{BLOCK_SLOTS, Block};

/// Past this many touches in a tick, replaying a table whole costs less than listing them.
const MAX_TOUCHES: usize = 4096;

/// A block that holds an entity in place of its table.
pub(crate) enum Elsewhere<'a> {
    ReplaySet(&'a Block),
    CatchUpCache(Ref<'a, Block>),
}

impl std::ops::Deref for Elsewhere<'_> {
    type Target = Block;

    fn deref(&self) -> &Block {
        match self {
            Self::ReplaySet(block) => block,
            Self::CatchUpCache(block) => block,
        }
    }
}

impl Context {
    /// The history of a world that has one.
    pub(crate) fn history_mut(&mut self) -> &mut History {
        self.history
            .as_deref_mut()
            .expect("only a world with history gets here")
    }

    #[inline(always)]
    pub(crate) fn is_replaying(&self) -> bool {
        self.history
            .as_ref()
            .is_some_and(|history| history.replaying)
    }

    /// Whether a replay is running only the touched entities of a table.
    #[inline(always)]
    pub(crate) fn is_partial(&self, table: usize) -> bool {
        self.history
            .as_ref()
            .is_some_and(|history| history.set[table].in_use)
    }

    /// The block and lane that hold a living entity's words, if its table does not.
    #[inline(always)]
    pub(crate) fn elsewhere(&self, at: (usize, usize)) -> Option<(Elsewhere<'_>, usize)> {
        if self.is_partial(at.0) {
            self.find_elsewhere(at)
        } else {
            None
        }
    }

    #[cold]
    #[inline(never)]
    fn find_elsewhere(&self, at: (usize, usize)) -> Option<(Elsewhere<'_>, usize)> {
        let history = self.history.as_deref()?;
        let set = &history.set[at.0];
        match set.row_of(at.1) {
            Some(row) if set.is_lent(row) => None,
            Some(row) => Some((
                Elsewhere::ReplaySet(&set.blocks[row / BLOCK_SLOTS]),
                row % BLOCK_SLOTS,
            )),
            None => {
                let (block, lane) = self.cache(history, at);
                Some((Elsewhere::CatchUpCache(block), lane))
            }
        }
    }

    /// Comes before any change to the words or flags of the entity at `at`.
    #[inline(always)]
    pub(crate) fn touch(&mut self, at: (usize, usize)) {
        if self.history.is_some() {
            self.touch_with_history(at);
        }
    }

    #[inline(never)]
    fn touch_with_history(&mut self, at: (usize, usize)) {
        if !self.store.tables[at.0].is_simulated() || self.access == AccessPhase::Frame {
            return;
        }
        if self.is_partial(at.0) {
            self.bring_to_table(at);
        }
        self.limit_watches();
        self.watch_entity(at);
        self.list_touch(at);
    }

    fn bring_to_table(&mut self, at: (usize, usize)) {
        self.note_pose(at);
        let Some(history) = self.history.take() else {
            return;
        };
        let is_alive = self.block(at).state.alive.get(at.1);
        match history.set[at.0].row_of(at.1) {
            Some(row) if is_alive && !history.set[at.0].is_lent(row) => {
                let from = &history.set[at.0].blocks[row / BLOCK_SLOTS];
                copy_back(from, row % BLOCK_SLOTS, &mut self.store.tables[at.0], at.1);
            }
            None if is_alive => {
                let (from, lane) = self.cache(&history, at);
                copy_back(&from, lane, &mut self.store.tables[at.0], at.1);
            }
            _ => {}
        }
        self.history = Some(history);
        self.lend_row(at);
    }

    fn lend_row(&mut self, (table, slot): (usize, usize)) {
        let columns = self.store.tables[table].info.words;
        let set = &mut self.history_mut().set[table];
        let row = set.add(slot, columns);
        set.lend(row);
    }

    /// Comes after the spawn of a simulated entity in a world with history.
    pub(crate) fn touch_spawned(&mut self, at: (usize, usize)) {
        if self.is_partial(at.0) {
            self.lend_row(at);
        }
        self.list_touch(at);
    }

    fn list_touch(&mut self, (table, slot): (usize, usize)) {
        let (tick, touch) = (self.tick, (table as u32, slot as u32));
        let history = self.history_mut();
        // No replay starts before the first keyframe.
        if history.keyframes.is_empty() {
            return;
        }
        let touched = &mut history.record_mut(tick).touched;
        if touched.len() >= MAX_TOUCHES {
            self.note_scan(table);
        } else if touched.last() != Some(&touch) {
            touched.push(touch);
        }
    }

    /// Makes every replay of this tick run a table whole.
    fn note_scan(&self, table: usize) {
        if let Some(history) = &self.history {
            let until = &history.scanned_until[table];
            until.set(until.get().max(self.tick + 1));
        }
    }

    /// Comes before reading all of a table. A replay could catch up each entity, but slowly.
    #[inline]
    pub(crate) fn touch_reading_all(&self, table: usize) {
        if self.access == AccessPhase::Tick {
            self.note_scan(table);
        }
    }

    /// Comes before writing all of a table.
    pub(crate) fn touch_all(&mut self, table: usize) {
        if self.history.is_none()
            || !self.store.tables[table].is_simulated()
            || self.access == AccessPhase::Frame
        {
            return;
        }
        if self.is_partial(table) {
            self.make_whole(table);
        }
        self.note_scan(table);
        if self.access == AccessPhase::Between {
            let slots: Vec<usize> = self.store.tables[table].slots().collect();
            slots
                .into_iter()
                .for_each(|slot| self.watch_entity((table, slot)));
        }
    }
}
