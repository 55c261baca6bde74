//! History's part in a replay: how each table takes part, the rewind, and the keyframes on the way.

use std::ops::RangeInclusive;

use super::local_data::LocalWord;
use super::{Call, History, Renames};
use crate::present::Corrections;
use crate::sim::{Clock, Entities, Sim, SimView};
use crate::storage::Store;

/// A table of at most this many entities runs whole: a partial replay would cost more.
const ALWAYS_WHOLE: usize = 256;
/// So does one in which more than one entity in this many is touched.
const WHOLE_FROM_SHARE: usize = 4;

/// What a replay is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// To stop at a past tick.
    Rollback,
    /// To reach the present again, running only what may differ.
    Correction,
    /// To reach the present again, running everything.
    FullCorrection,
}

/// A replay under way.
pub(crate) struct RunningReplay {
    /// The tick of the keyframe that it started from.
    pub start: u64,
    pub renames: Renames,
    /// The place of the latest keyframe that it has passed.
    keyframe: usize,
    local_words: Vec<LocalWord>,
}

impl History {
    /// Plans a replay from the keyframe at or before `from`. A table that `runs_whole` always does.
    pub fn plan_replay(
        &mut self,
        from: u64,
        purpose: Purpose,
        store: &Store,
        now: SimView<'_>,
        is_watched: bool,
        runs_whole: impl Fn(usize) -> bool,
    ) -> RunningReplay {
        debug_assert!(!self.replaying, "a replay cannot start inside another");
        let keyframe = self.keyframe_before(from);
        let start = self.keyframes[keyframe].tick;
        if purpose == Purpose::Correction {
            self.choose_sets(start..=now.clock.tick, store, runs_whole);
        }
        let is_correction = purpose != Purpose::Rollback;
        self.poses
            .begin(is_watched && is_correction, &self.sets, store);
        let local_words = is_correction.then(|| self.local_words(start, now.clock.tick, store));
        RunningReplay {
            start,
            renames: Renames::default(),
            keyframe,
            local_words: local_words.unwrap_or_default(),
        }
    }

    /// Starts a partial replay of each table in which few entities were touched in `ticks`.
    fn choose_sets(
        &mut self,
        ticks: RangeInclusive<u64>,
        store: &Store,
        runs_whole: impl Fn(usize) -> bool,
    ) {
        for (number, table) in store.tables.iter().enumerate() {
            self.sets[number].in_use = table.is_simulated()
                && table.live > ALWAYS_WHOLE
                && !runs_whole(number)
                && self.scanned_until[number].get() <= *ticks.start();
        }
        let records = self
            .records
            .iter()
            .filter(|record| ticks.contains(&record.tick));
        for &(table, slot) in records.flat_map(|record| &record.touched) {
            let set = &mut self.sets[table as usize];
            let table = &store.tables[table as usize];
            if set.in_use {
                set.add(slot as usize, table.info.words);
                if set.slots.len() * WHOLE_FROM_SHARE > table.live {
                    set.clear();
                }
            }
        }
        for (set, table) in self.sets.iter_mut().zip(&store.tables) {
            if set.in_use {
                set.remember_changes(table);
            }
        }
    }

    /// Makes the present a replay's first keyframe. A table that replays in part gets only its shape.
    pub fn rewind(
        &mut self,
        replay: &RunningReplay,
        entities: &mut Entities,
        sim: &mut Sim,
        clock: &mut Clock,
    ) {
        let keyframe = &self.keyframes[replay.keyframe];
        let store = &mut entities.store;
        for (number, (snapshot, set)) in keyframe.tables.iter().zip(&mut self.sets).enumerate() {
            let table = &mut store.tables[number];
            if !table.is_simulated() {
                // Local handles take their generations from the tick too, which is about to repeat.
                table.generation_floor = table.generation_floor.max(clock.tick + 1);
                continue;
            }
            snapshot.restore(
                store,
                number,
                &mut self.mirrors[number],
                &mut self.pages,
                set.extent(),
            );
            if set.in_use {
                set.fill(&store.tables[number], snapshot, &self.pages);
            }
            if let Some(index) = &keyframe.indices[number] {
                entities.spatial.set_index(number, index.clone());
            }
        }
        clock.tick = keyframe.tick;
        sim.restore(&keyframe.sim);
        // The keyframe holds this tick's calls, so they are not repeated, and their touches stand.
        let record = self.record_mut(clock.tick);
        record.touched.truncate(record.touched_by_calls);
        self.replaying = true;
        self.replays += 1;
    }

    /// The calls to repeat before `tick`, which will touch their entities afresh. They go back through
    /// [`Self::calls_mut`].
    pub fn take_calls(&mut self, tick: u64) -> Vec<Call> {
        let record = self.record_mut(tick);
        record.touched.clear();
        std::mem::take(&mut record.calls)
    }

    /// Between two replayed ticks: overwrites the keyframe of the old timeline, if one is there.
    pub fn recapture(
        &mut self,
        replay: &mut RunningReplay,
        entities: &Entities,
        now: SimView<'_>,
        is_client: bool,
    ) {
        let next = self.keyframes.get(replay.keyframe + 1);
        if next.is_some_and(|next| next.tick == now.clock.tick) {
            replay.keyframe += 1;
            for (set, table) in self.sets.iter_mut().zip(&entities.store.tables) {
                set.gather(table);
            }
            let mut keyframes = std::mem::take(&mut self.keyframes);
            self.capture(&mut keyframes[replay.keyframe], entities, now, is_client);
            self.keyframes = keyframes;
        }
    }

    /// Puts every entity back in its table, and gives how many have run.
    pub fn end_replay(&mut self, replay: &RunningReplay, store: &mut Store, sim: &Sim) -> usize {
        let mut entities = 0;
        for (set, table) in self.sets.iter_mut().zip(&mut store.tables) {
            if set.in_use {
                entities += set.slots.len();
                set.gather(table);
                set.recall_changes(table);
                set.scatter(table);
            } else if table.is_simulated() {
                entities += table.live;
            }
        }
        for word in &replay.local_words {
            word.put_back(store, &replay.renames);
        }
        self.replaying = false;
        self.journal.rng = Some(sim.rng);
        entities
    }

    /// The last step of a replay, once all is where it will be drawn.
    pub fn report_corrections(&mut self, store: &mut Store, corrections: &mut Corrections) {
        self.poses.end(store, corrections);
    }
}
