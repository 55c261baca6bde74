//! The state of untouched entities at the tick being replayed: their keyframe's, run forward by at
//! most seven ticks. The commands that this gives are in the records already, and are dropped.

use std::cell::Ref;

use super::History;
use super::replay_set::copy_shape;
use crate::PHYSICS_DIVISOR;
use crate::schema::{AccessPhase, BLOCK_SLOTS, Phase, offset};
use crate::sim::SimView;
use crate::sim::sweep::{Effects, HookInfo, SweepEnv};
use crate::storage::{Block, CommandBuffer, Location, Plane, Store};

/// In a run of neighbouring reads, a cache catches up this many at once: a register's worth.
const RUN_SLOTS: usize = 16;

/// One thing that happens to an untouched entity.
enum Advance<'a> {
    BeginTick,
    Sweep(&'a HookInfo, &'a SweepEnv<'a>),
    Deliver(&'a Effects, &'a SweepEnv<'a>),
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
        let keyframe = &self.keyframes[self.keyframe_before(now.clock.tick)];
        let begun = now.clock.tick + u64::from(now.clock.access == AccessPhase::Tick);
        for tick in keyframe.tick..begun {
            advance(Advance::BeginTick);
            let done = if tick == now.clock.tick {
                self.sweeps_done
            } else {
                3
            };
            let env = |hook| now.sweep_env(hook, tick, &self.record(tick).shared, live);
            let phases = &[Phase::PrePhysics, Phase::PostPhysics][..done.min(2)];
            let hooks = now.env.hooks.iter().filter(|hook| hook.table() == table);
            for hook in hooks.filter(|hook| phases.contains(&hook.source.phase)) {
                advance(Advance::Sweep(hook, &env(hook)));
            }
            if done == 3 && (tick + 1).is_multiple_of(PHYSICS_DIVISOR) {
                let hook = HookInfo::receiving(table);
                let env = now.sweep_env(&hook, tick, &self.record(tick).shared, live);
                advance(Advance::Deliver(&keyframe.delivered, &env));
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
            snapshot.prefetch_row(table, &self.pages, slot);
            for own in 0..count {
                let words = block.words_mut();
                snapshot.each_word(table, &self.pages, slot + own, |column, word| {
                    words[offset(column) + own] = word;
                });
            }
            block.state.enabled.0[0] = 0;
            // A touched neighbour's hooks must not run on a state that it never had.
            for own in (0..count).filter(|own| self.sets[number].row_of(slot + own).is_none()) {
                copy_shape(&table.blocks[at], lane + own, block, own);
            }
            self.each_advance(number, table.live, now, |advance| match advance {
                Advance::BeginTick => block.dirty.this_tick = Plane::EMPTY,
                Advance::Sweep(hook, env) => hook.run(block, None, env),
                Advance::Deliver(effects, env) => {
                    let is_own = |slot: &usize| self.sets[number].row_of(*slot).is_none();
                    for own in (slot..slot + count)
                        .filter(is_own)
                        .filter(|it| table.is_alive(*it))
                    {
                        let sent = effects.for_ids(number, own as u32..own as u32 + 1);
                        let dropped = &mut CommandBuffer::default();
                        effects.deliver(sent, own, (block, own - slot), dropped, env);
                    }
                }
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
            Advance::Deliver(effects, env) => {
                let dropped = &mut CommandBuffer::default();
                for own in effects.by_id(number) {
                    let slot = own[0].id as usize;
                    if let Some(block) = blocks.get_mut(slot / BLOCK_SLOTS)
                        && block.state.alive.get(slot)
                        && untouched[slot / BLOCK_SLOTS].get(slot)
                    {
                        effects.deliver(own, slot, (block, slot % BLOCK_SLOTS), dropped, env);
                    }
                }
            }
        });
        self.sets[number].scatter(table);
    }
}
