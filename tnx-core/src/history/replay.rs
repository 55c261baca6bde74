//! Drives a replay: chooses how each table takes part, restores a keyframe, and runs the ticks again.

use super::History;
use super::renames::Renames;
use crate::Context;
use crate::base::span::span;
use crate::world::Replayed;

/// A table of at most this many entities runs whole: patching would cost more.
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

impl Context {
    /// Runs the ticks from the keyframe at or before `from` until `until`. `observe` sees the world
    /// as each later step finds it.
    pub(crate) fn replay(
        &mut self,
        from: u64,
        until: u64,
        purpose: Purpose,
        observe: &mut dyn FnMut(&Self),
    ) -> Replayed {
        let _span = span!("replay", from, until);
        self.close_journal();
        self.hold_staged();
        let history = self.history_mut();
        let mut keyframe = history.keyframe_before(from);
        let start = history.keyframes[keyframe].tick;
        if purpose == Purpose::Correction {
            self.choose_patches(start);
        }
        if purpose == Purpose::FullCorrection {
            self.physics.forget_steps();
        }
        if purpose != Purpose::Rollback {
            self.begin_poses();
        }
        let local_rows = self.set_local_data_aside(start, purpose);
        self.rewind(keyframe);

        let (mut renames, mut entities) = (Renames::default(), 0);
        while self.tick < until {
            self.run_tick();
            self.repeat_calls(&mut renames);
            let Some(mut history) = self.history.take() else {
                break;
            };
            if history
                .keyframes
                .get(keyframe + 1)
                .is_some_and(|next| next.tick == self.tick)
            {
                keyframe += 1;
                history.gather_all(self);
                history.capture(keyframe, self);
            }
            self.history = Some(history);
            observe(self);
        }

        let Some(mut history) = self.history.take() else {
            return Replayed::default();
        };
        history.gather_all(self);
        for (set, table) in history
            .set
            .iter_mut()
            .zip(&mut self.store.tables)
            .filter(|(_, table)| table.is_simulated())
        {
            entities += if set.in_use {
                set.slots.len()
            } else {
                table.live
            };
            if set.in_use {
                set.recall_changes(table);
                set.scatter(table);
            }
        }
        history.replaying = false;
        history.journal.rng = Some(self.rng);
        self.history = Some(history);
        self.put_local_data_back(&local_rows, &renames);
        if !renames.is_empty() {
            self.rename_parents(|mut parent| renames.entity(&mut parent));
        }
        self.reattach_orphans();
        self.end_poses();
        Replayed {
            ticks: until - start,
            entities,
        }
    }

    /// Starts patching each table in which few entities have been touched since `start`.
    fn choose_patches(&mut self, start: u64) {
        let (now, Some(history)) = (self.tick, self.history.as_deref_mut()) else {
            return;
        };
        let History {
            set,
            scanned_until,
            records,
            ..
        } = history;
        for (number, table) in self.store.tables.iter().enumerate() {
            set[number].in_use = table.is_simulated()
                && table.live > ALWAYS_WHOLE
                && !self.physics.watches(number)
                && scanned_until[number].get() <= start;
        }
        let records = records
            .iter()
            .filter(|record| (start..=now).contains(&record.tick));
        for (table, slot) in records
            .flat_map(|record| &record.touched)
            .map(|(table, slot)| (*table as usize, *slot as usize))
        {
            let (set, table) = (&mut set[table], &self.store.tables[table]);
            if set.in_use {
                set.add(slot, table.info.words);
                if set.slots.len() * WHOLE_FROM_SHARE > table.live {
                    set.clear();
                }
            }
        }
        for (set, table) in set
            .iter_mut()
            .zip(&self.store.tables)
            .filter(|(set, _)| set.in_use)
        {
            set.remember_changes(table);
        }
    }

    fn rewind(&mut self, keyframe: usize) {
        let Some(mut history) = self.history.take() else {
            return;
        };
        // Local handles take their generations from the tick too, which is about to repeat.
        for table in self
            .store
            .tables
            .iter_mut()
            .filter(|table| !table.is_simulated())
        {
            table.generation_floor = table.generation_floor.max(self.tick + 1);
        }
        history.restore(keyframe, self);
        for (number, set) in history
            .set
            .iter_mut()
            .enumerate()
            .filter(|(_, set)| set.in_use)
        {
            set.fill(
                &self.store.tables[number],
                &history.keyframes[keyframe].tables[number],
                &history.pages,
            );
        }
        // The keyframe holds this tick's calls, so they are not repeated, and their touches stand.
        let record = history.record_mut(self.tick);
        record.touched.truncate(record.touched_by_calls);
        history.replaying = true;
        history.replays += 1;
        self.history = Some(history);
    }
}

impl History {
    fn gather_all(&mut self, context: &Context) {
        self.set
            .iter_mut()
            .zip(&context.store.tables)
            .for_each(|(set, table)| set.gather(table));
    }
}
