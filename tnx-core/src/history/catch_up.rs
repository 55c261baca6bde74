//! The state of untouched entities at the tick being replayed: their keyframe's, run forward by at
//! most seven ticks. The commands that this gives are in the records already, and are dropped.

use std::cell::Ref;

use super::History;
use super::replay_set::copy_shape;
use crate::schema::{AccessPhase, BLOCK_SLOTS, Phase, offset};
use crate::sim::SimView;
use crate::sim::sweep::{HookInfo, SweepEnv};
use crate::storage::{Block, Location, Plane, Store};

/// In a run of neighbouring reads, a cache catches up this many at once: a register's worth.
const RUN_SLOTS: usize = 16;

/// One thing that happens to an untouched entity.
enum Advance<'a> {
    BeginTick,
    Sweep(&'a HookInfo, &'a SweepEnv<'a>),
}

impl History {
    /// Gives what has happened to the untouched entities of a table since the latest keyframe.
    fn each_advance(
        &self,
        table: usize,
        live: usize,
        now: SimView<'_>,
        mut advance: impl FnMut(Advance<'_>),
    ) {
        let since = self.keyframes[self.keyframe_before(now.clock.tick)].tick;
        let begun = now.clock.tick + u64::from(now.clock.access == AccessPhase::Tick);
        for tick in since..begun {
            advance(Advance::BeginTick);
            let sweeps = if tick == now.clock.tick {
                self.sweeps_done
            } else {
                2
            };
            let phases = &[Phase::PrePhysics, Phase::PostPhysics][..sweeps];
            let hooks = now.env.hooks.iter().filter(|hook| hook.table() == table);
            for hook in hooks.filter(|hook| phases.contains(&hook.phase)) {
                let env = now.sweep_env(hook, tick, &self.record(tick).shared, live);
                advance(Advance::Sweep(hook, &env));
            }
        }
    }

    /// A block and lane that hold the untouched entity at `at` as it is at the tick being replayed.
    pub(super) fn caught_up(
        &self,
        at: Location,
        store: &Store,
        now: SimView<'_>,
    ) -> (Ref<'_, Block>, usize) {
        let Location {
            table: number,
            slot,
        } = at;
        let table = &store.tables[number];
        let cell = &self.sets[number].cache;
        let time = (
            now.clock.tick,
            now.clock.access == AccessPhase::Tick,
            self.sweeps_done,
        );
        debug_assert!(
            self.sets[number].row_of(slot).is_none(),
            "only an untouched entity follows from its keyframe"
        );
        if cell.borrow().time != time || !cell.borrow().slots.contains(&slot) {
            let cache = &mut *cell.borrow_mut();
            let at = slot / BLOCK_SLOTS;
            let lane = slot % BLOCK_SLOTS;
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
            let snapshot = &self.keyframes[self.keyframe_before(now.clock.tick)].tables[number];
            for own in 0..count {
                for column in 0..table.info.words {
                    block.words_mut()[offset(column) + own] =
                        self.pages.get(snapshot.column(table, at, column))[lane + own];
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
            for own in (0..count).filter(|own| self.sets[number].row_of(slot + own).is_none()) {
                copy_shape(&table.blocks[at], lane + own, block, own);
            }
            self.each_advance(number, table.live, now, |advance| match advance {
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

    /// Brings a table that replays in part to the tick being replayed, to run whole from there.
    pub(super) fn make_whole(&mut self, number: usize, store: &mut Store, now: SimView<'_>) {
        self.poses.note(
            number,
            store.tables[number].slots(),
            &self.sets[number],
            store,
        );
        let snapshot = &self.keyframes[self.keyframe_before(now.clock.tick)].tables[number];
        let set = &mut self.sets[number];
        let table = &mut store.tables[number];
        set.gather(table);
        for at in 0..table.blocks.len() {
            for column in (0..table.info.words).filter(|column| !table.info.is_local(*column)) {
                let page = self.pages.get(snapshot.column(table, at, column));
                table.blocks[at].overwrite(column, page);
            }
        }
        snapshot.patch_into(table, |slot| set.row_of(slot).is_none());

        let mut untouched = vec![Plane::FULL; table.blocks.len()];
        for slot in set.slots.iter().map(|slot| *slot as usize) {
            untouched[slot / BLOCK_SLOTS].set(slot, false);
        }
        let is_in_place = table.moved.is_empty();
        let blocks = &mut table.blocks;
        self.each_advance(number, table.live, now, |advance| match advance {
            Advance::BeginTick => blocks
                .iter_mut()
                .for_each(|block| block.dirty.this_tick = Plane::EMPTY),
            Advance::Sweep(hook, env) => now.env.pool.for_each_mut(blocks, |at, block| {
                hook.run_among(untouched[at], block, is_in_place.then_some(at), env);
                block.commands.clear();
            }),
        });
        self.sets[number].scatter(table);
    }
}
