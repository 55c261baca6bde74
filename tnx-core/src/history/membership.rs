//! Which entities are in a replay set. One enters when it may come to differ from the old timeline,
//! and leaves at the first keyframe that it equals.

use super::History;
use super::replay_set::{ROWS_AHEAD, copy_shape, row_in};
use crate::schema::BLOCK_SLOTS;
use crate::sim::SimView;
use crate::sim::sweep::TotalInfo;
use crate::storage::{Location, Store};

/// A table of at most this many entities runs whole: a partial replay would cost more.
const ALWAYS_WHOLE: usize = 256;
/// So does one in which more than one entity in this many would be in the set.
const WHOLE_FROM_SHARE: usize = 4;

impl History {
    /// Starts a partial replay of each table in which few entities were touched between any two
    /// keyframes, from number `first` on.
    pub(super) fn choose_sets(
        &mut self,
        first: usize,
        now: u64,
        store: &Store,
        runs_whole: impl Fn(usize) -> bool,
    ) {
        let start = self.keyframes[first].tick;
        for (number, table) in store.tables.iter().enumerate() {
            self.sets[number].in_use = table.is_simulated()
                && table.live > ALWAYS_WHOLE
                && !runs_whole(number)
                && self.scanned_until[number].get() <= start;
        }
        for tick in start..=now {
            let record = &self.records[self.place_of(tick)];
            // The calls before a tick come before its keyframe too.
            let by_calls = if tick == now {
                record.touched.len()
            } else {
                record.touched_by_calls
            };
            let (calls, rest) = record.touched.split_at(by_calls);
            for (touches, tick) in [(calls, tick.wrapping_sub(1)), (rest, tick)] {
                if (start..now).contains(&tick) {
                    let interval = self.keyframe_before(tick) as u32;
                    for &(table, slot) in touches {
                        let set = &mut self.sets[table as usize];
                        set.touched.extend(set.in_use.then_some((interval, slot)));
                    }
                }
            }
        }
        for (set, table) in self.sets.iter_mut().zip(&store.tables) {
            set.touched.sort_unstable();
            set.touched.dedup();
            let mut intervals = set.touched.chunk_by(|a, b| a.0 == b.0);
            if intervals.any(|touched| touched.len() * WHOLE_FROM_SHARE > table.live) {
                set.clear();
            }
            if set.in_use {
                set.begin(table);
            }
        }
    }

    /// Before keyframe number `at` is overwritten: drops the rows that equal it, and corrects its
    /// words and its totals by the others.
    pub(super) fn settle_sets(&mut self, at: usize, store: &Store) {
        let keyframe = &mut self.keyframes[at];
        let mut old = Vec::new();
        for (number, (set, table)) in self.sets.iter_mut().zip(&store.tables).enumerate() {
            if !set.in_use {
                continue;
            }
            set.gather(table);
            let snapshot = &mut keyframe.tables[number];
            let has_totals = TotalInfo::all().iter().any(|info| info.table() == number);
            for slot in &set.slots {
                snapshot.prefetch(table, &self.pages, *slot as usize, set.telling);
            }
            for row in (0..set.slots.len()).rev() {
                // With totals, even a row that differs is read whole.
                if let Some(ahead) = row.checked_sub(ROWS_AHEAD).filter(|_| has_totals) {
                    snapshot.prefetch_row(table, &self.pages, set.slots[ahead] as usize);
                }
                let slot = set.slots[row] as usize;
                let words = (&set.blocks[row / BLOCK_SLOTS], row % BLOCK_SLOTS);
                if snapshot.has_row(table, &self.pages, slot, words, &mut set.telling) {
                    if set
                        .touched
                        .binary_search(&(at as u32, slot as u32))
                        .is_err()
                    {
                        set.remove(row, table.info.words);
                    }
                    continue;
                }
                if has_totals {
                    old.clear();
                    snapshot.each_word(table, &self.pages, slot, |_, word| old.push(word));
                    let was_active = snapshot.state(table, &self.pages, slot).enabled.get(slot);
                    let is_active = table.blocks[slot / BLOCK_SLOTS].state.enabled.get(slot);
                    let totals = TotalInfo::all().iter().zip(&mut keyframe.subtotals);
                    for (info, sums) in totals.filter(|(info, _)| info.table() == number) {
                        if was_active {
                            (info.add_row)(&|column| old[column], -1, sums);
                        }
                        if is_active {
                            (info.add_row)(&|column| words.0.word(column, words.1), 1, sums);
                        }
                    }
                }
                snapshot.patch(table.info.words, slot, words);
            }
        }
    }

    /// At keyframe number `at`: adds the entities that the old timeline touches before the next.
    pub(super) fn add_touched(&mut self, at: usize, store: &Store) {
        let is_last = at + 1 == self.keyframes.len();
        for (number, (set, table)) in self.sets.iter_mut().zip(&store.tables).enumerate() {
            let snapshot = &self.keyframes[at].tables[number];
            let first = set.touched.partition_point(|(own, _)| (*own as usize) < at);
            let end = set.touched.partition_point(|(own, _)| *own as usize <= at);
            let touched = set.touched[first..end].iter().map(|(_, slot)| slot);
            // The table no longer has the present words of these, so they must reach the present again.
            let listed = if is_last { &set.listed[..] } else { &[] };
            let lent = listed.iter().filter(|slot| set.was_lent(**slot as usize));
            let slots = Vec::from_iter(touched.chain(lent).copied());
            set.load(&slots, table, snapshot, &self.pages);
        }
    }

    /// At a boundary: adds `slots` to the set of table number `number`, or runs that whole.
    pub(super) fn wake(
        &mut self,
        number: usize,
        slots: &[u32],
        store: &mut Store,
        now: SimView<'_>,
    ) {
        let set = &self.sets[number];
        let each = slots.iter().map(|slot| *slot as usize);
        let new = each.clone().filter(|slot| set.row_of(*slot).is_none());
        if (set.slots.len() + new.count()) * WHOLE_FROM_SHARE
            > store.tables[number].live.max(ALWAYS_WHOLE)
        {
            return self.make_whole(number, store, now);
        }
        self.poses.note(number, each, set, store);
        let snapshot = &self.keyframes[self.keyframe_before(now.clock.tick)].tables[number];
        self.sets[number].load(slots, &store.tables[number], snapshot, &self.pages);
    }

    /// Anywhere in a tick: adds a living entity to its set.
    pub(super) fn wake_caught_up(&mut self, at: Location, store: &Store, now: SimView<'_>) {
        if self.sets[at.table].row_of(at.slot).is_some() {
            return;
        }
        self.poses
            .note(at.table, [at.slot], &self.sets[at.table], store);
        let lane = self.caught_up(at, store, now).1;
        let columns = store.info(at).words;
        let set = &mut self.sets[at.table];
        let row = set.add(at.slot, columns);
        let (to, to_lane) = row_in(&mut set.blocks, row);
        let from = (set.cache.get_mut().block.as_ref()).expect("the cache has just been filled");
        copy_shape(from, lane, to, to_lane);
        to.copy_row(to_lane, (from, lane), columns);
    }
}
