//! History's part in a replay: how each table takes part, the rewind, and the keyframes on the way.

use std::sync::Arc;

use super::local_data::LocalWord;
use super::{Call, History, Renames};
use crate::present::Corrections;
use crate::sim::{Clock, Entities, Sim, SimView};
use crate::storage::Store;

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
        debug_assert!(!self.is_replaying(), "a replay cannot start inside another");
        let keyframe = self.keyframe_before(from);
        let start = self.keyframes[keyframe].tick;
        if purpose == Purpose::Correction {
            self.choose_sets(keyframe, now.clock.tick, store, runs_whole);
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
        for (number, (snapshot, set)) in keyframe.tables.iter().zip(&self.sets).enumerate() {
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
            if let Some(view) = &keyframe.views[number] {
                sim.views.set(number, Arc::clone(view));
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
        self.add_touched(replay.keyframe, &entities.store);
        self.replaying_from = Some(clock.tick);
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
            self.settle_sets(replay.keyframe, &entities.store);
            let mut keyframes = std::mem::take(&mut self.keyframes);
            self.capture(&mut keyframes[replay.keyframe], entities, now, is_client);
            self.keyframes = keyframes;
            self.add_touched(replay.keyframe, &entities.store);
        }
    }

    /// Puts every entity back in its table, and gives how many have run.
    pub fn end_replay(&mut self, replay: &RunningReplay, store: &mut Store, sim: &Sim) -> usize {
        let mut entities = 0;
        for (set, table) in self.sets.iter_mut().zip(&mut store.tables) {
            if set.in_use {
                entities += set.listed.len();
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
        self.replaying_from = None;
        self.journal.rng = Some(sim.rng);
        entities
    }

    /// The last step of a replay, once all is where it will be drawn.
    pub fn report_corrections(&mut self, store: &mut Store, corrections: &mut Corrections) {
        self.poses.end(store, corrections);
    }
}
