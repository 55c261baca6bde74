//! The state of untouched entities at the tick being replayed: their keyframe's, run forward by at
//! most seven ticks. The commands that this gives are in the records already, and are dropped.

use std::cell::Ref;
use std::ops::Range;

use super::History;
use super::replay_set::copy_shape;
use crate::Context;
use crate::schema::AccessPhase;
use crate::sim::sweep::{HookInfo, Phase, SweepEnv};
use crate::storage::{BLOCK_SLOTS, Block, Plane, offset};

/// In a run of neighbouring reads, a cache catches up this many at once: a register's worth.
const RUN_SLOTS: usize = 16;

/// A few untouched entities, caught up.
#[derive(Default)]
pub(crate) struct CatchUpCache {
    block: Option<Block>,
    slots: Range<usize>,
    /// A tick, whether that has begun, and how many of its sweeps are done.
    time: (u64, bool, usize),
}

impl CatchUpCache {
    pub fn forget(&mut self) {
        self.slots = 0..0;
    }
}

/// One thing that happens to an untouched entity.
enum Advance<'a> {
    BeginTick,
    Sweep(&'a HookInfo, &'a SweepEnv<'a>),
}

impl Context {
    /// Gives what has happened to the untouched entities of a table since the latest keyframe.
    fn each_advance(&self, history: &History, table: usize, mut advance: impl FnMut(Advance<'_>)) {
        let since = history.keyframes[history.keyframe_before(self.tick)].tick;
        let begun = self.tick + u64::from(self.access == AccessPhase::Tick);
        for tick in since..begun {
            advance(Advance::BeginTick);
            let sweeps = if tick == self.tick {
                history.sweeps_done
            } else {
                2
            };
            let phases = &[Phase::PrePhysics, Phase::PostPhysics][..sweeps];
            for hook in self
                .registry
                .hooks
                .iter()
                .filter(|hook| hook.table() == table && phases.contains(&hook.phase))
            {
                advance(Advance::Sweep(
                    hook,
                    &self.sweep_env(hook, tick, &history.record(tick).shared),
                ));
            }
        }
    }

    /// A block and lane that hold the untouched entity at `at` as it is at the tick being replayed.
    pub(crate) fn cache<'a>(
        &self,
        history: &'a History,
        (number, slot): (usize, usize),
    ) -> (Ref<'a, Block>, usize) {
        let (table, cell) = (&self.store.tables[number], &history.set[number].cache);
        let time = (
            self.tick,
            self.access == AccessPhase::Tick,
            history.sweeps_done,
        );
        if cell.borrow().time != time || !cell.borrow().slots.contains(&slot) {
            let cache = &mut *cell.borrow_mut();
            let (at, lane) = (slot / BLOCK_SLOTS, slot % BLOCK_SLOTS);
            let is_run = slot.wrapping_sub(cache.slots.end) < RUN_SLOTS;
            let count = if is_run {
                RUN_SLOTS.min(BLOCK_SLOTS - lane)
            } else {
                1
            };
            (cache.slots, cache.time) = (slot..slot + count, time);
            let block = cache
                .block
                .get_or_insert_with(|| Block::new(table.info.words));
            let snapshot = &history.keyframes[history.keyframe_before(self.tick)].tables[number];
            for own in 0..count {
                for column in 0..table.info.words {
                    block.words_mut()[offset(column) + own] =
                        history.pages.get(snapshot.column(table, at, column))[lane + own];
                }
            }
            for (patched, words) in snapshot
                .patches(table.info.words)
                .filter(|(patched, _)| cache.slots.contains(patched))
            {
                block.put_words(patched - slot, words);
            }
            block.state.enabled.0[0] = 0;
            // A touched neighbour's hooks must not run on a state that it never had.
            for own in (0..count).filter(|own| history.set[number].row_of(slot + own).is_none()) {
                copy_shape(&table.blocks[at], lane + own, block, own);
            }
            self.each_advance(history, number, |advance| match advance {
                Advance::BeginTick => block.dirty.this_tick = Plane::EMPTY,
                Advance::Sweep(hook, env) => hook.run(block, None, env),
            });
            block.commands.clear();
        }
        let block = Ref::map(cell.borrow(), |cache| {
            cache
                .block
                .as_ref()
                .expect("the cache has just been filled")
        });
        (block, slot - cell.borrow().slots.start)
    }

    /// Brings a table that a replay is patching to the tick being replayed, to run whole from there.
    pub(crate) fn make_whole(&mut self, number: usize) {
        self.note_poses(number);
        let Some(mut history) = self.history.take() else {
            return;
        };
        let latest = history.keyframe_before(self.tick);
        let History {
            set,
            keyframes,
            pages,
            ..
        } = &mut *history;
        let snapshot = &keyframes[latest].tables[number];
        let (set, table) = (&mut set[number], &mut self.store.tables[number]);
        set.gather(table);
        for at in 0..table.blocks.len() {
            for column in (0..table.info.words).filter(|column| !table.info.is_local(*column)) {
                let page = pages.get(snapshot.column(table, at, column));
                table.blocks[at].overwrite(column, page);
            }
        }
        snapshot.patch_into(table, |slot| set.row_of(slot).is_none());

        let mut untouched = vec![Plane::FULL; table.blocks.len()];
        for slot in set.slots.iter().map(|slot| *slot as usize) {
            untouched[slot / BLOCK_SLOTS].set(slot, false);
        }
        let is_in_place = table.moved.is_empty();
        let (mut blocks, pool) = (std::mem::take(&mut table.blocks), &self.pool);
        self.each_advance(&history, number, |advance| match advance {
            Advance::BeginTick => blocks
                .iter_mut()
                .for_each(|block| block.dirty.this_tick = Plane::EMPTY),
            Advance::Sweep(hook, env) => pool.for_each_mut(&mut blocks, |at, block| {
                hook.run_among(untouched[at], block, is_in_place.then_some(at), env);
                block.commands.clear();
            }),
        });
        self.store.tables[number].blocks = blocks;
        history.set[number].scatter(&mut self.store.tables[number]);
        self.history = Some(history);
    }
}
