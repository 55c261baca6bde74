//! The barrier: what history does when code outside an entity's hooks reads or writes it.

use std::cell::Ref;

use super::History;
use super::replay_set::copy_back;
use crate::schema::{AccessPhase, EntityInfo};
use crate::sim::{Clock, SimView};
use crate::storage::{Block, Location, Store};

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

impl History {
    /// Whether a replay is running only the touched entities of a table.
    #[inline(always)]
    pub fn is_partial(&self, table: usize) -> bool {
        self.sets[table].in_use
    }

    /// In a table that replays in part: the block and lane that hold a living entity's words, if
    /// that table does not.
    pub fn elsewhere(
        &self,
        at: Location,
        store: &Store,
        now: SimView<'_>,
    ) -> Option<(Elsewhere<'_>, usize)> {
        let set = &self.sets[at.table];
        if set.row_of(at.slot).is_none() {
            let (block, lane) = self.caught_up(at, store, now);
            return Some((Elsewhere::CatchUpCache(block), lane));
        }
        set.holder(at.slot)
            .map(|(block, lane)| (Elsewhere::ReplaySet(block), lane))
    }

    /// Whether a write to an entity of this type concerns history now.
    #[inline(always)]
    pub fn watches(info: &EntityInfo, clock: &Clock) -> bool {
        info.tier.is_simulated() && clock.access != AccessPhase::Frame
    }

    /// Comes before any change to the words or flags of the entity at `at`.
    #[inline]
    pub fn touch(&mut self, at: Location, store: &mut Store, now: SimView<'_>) {
        if !Self::watches(store.info(at), now.clock) {
            return;
        }
        if self.is_partial(at.table) {
            self.bring_to_table(at, store, now);
        }
        if self.keeps_calls(now.clock) {
            if self.journal.is_full() {
                self.keep_writes(store, now.clock.tick);
            }
            self.journal.watch_entity(at, store);
        }
        self.list_touch(at, now.clock.tick);
    }

    fn bring_to_table(&mut self, at: Location, store: &mut Store, now: SimView<'_>) {
        // These misses then overlap with the keyframe's.
        store
            .block(at)
            .prefetch_row(at.lane(), store.info(at).words);
        self.poses
            .note(at.table, [at.slot], &self.sets[at.table], store);
        if store.block(at).state.alive.get(at.slot)
            && let Some((from, lane)) = self.elsewhere(at, store, now)
        {
            copy_back(&from, lane, &mut store.tables[at.table], at.slot);
        }
        self.sets[at.table].lend(at.slot, store.info(at).words);
    }

    /// Comes after the spawn of a simulated entity.
    pub fn touch_spawned(&mut self, at: Location, store: &Store, tick: u64) {
        if self.is_partial(at.table) {
            self.sets[at.table].lend(at.slot, store.info(at).words);
        }
        self.list_touch(at, tick);
    }

    /// All that `touch` does in a table that runs whole, while no calls are kept.
    pub fn list_touch(&mut self, at: Location, tick: u64) {
        // No replay starts before the first keyframe.
        if self.keyframes.is_empty() {
            return;
        }
        let touch = (at.table as u32, at.slot as u32);
        let touched = &mut self.record_mut(tick).touched;
        if touched.len() >= MAX_TOUCHES {
            self.note_scan(at.table, tick);
        } else if touched.last() != Some(&touch) {
            touched.push(touch);
        }
    }

    /// Makes every replay of `tick` run a table whole.
    pub fn note_scan(&self, table: usize, tick: u64) {
        let until = &self.scanned_until[table];
        until.set(until.get().max(tick + 1));
    }

    /// Comes before writing all of a table.
    pub fn touch_all(&mut self, table: usize, store: &mut Store, now: SimView<'_>) {
        if !Self::watches(store.tables[table].info, now.clock) {
            return;
        }
        if self.is_partial(table) {
            self.make_whole(table, store, now);
        }
        self.note_scan(table, now.clock.tick);
        if self.keeps_calls(now.clock) {
            for slot in store.tables[table].slots() {
                self.journal.watch_entity(Location::new(table, slot), store);
            }
        }
    }
}
