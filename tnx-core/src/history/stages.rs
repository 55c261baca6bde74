//! History's part in each stage of a tick, whether that runs for the first time or is replayed.

use crate::base::span::span;
use crate::schema::AccessPhase;
use crate::sim::sweep::HookInfo;
use crate::storage::{BLOCK_SLOTS, Block, CommandBuffer};
use crate::{Context, PHYSICS_DIVISOR, Status};

impl Context {
    /// Before a new tick: closes the journal, and takes a keyframe if one is due.
    pub(crate) fn record_present(&mut self) {
        if self.history.is_none() {
            return;
        }
        self.close_journal();
        let Some(mut history) = self.history.take() else {
            return;
        };
        if self.tick.is_multiple_of(PHYSICS_DIVISOR)
            || history.keyframes.is_empty()
            || history.record(self.tick).opaque
        {
            let _span = span!("keyframe");
            history.push_keyframe(self);
        }
        self.history = Some(history);
    }

    /// After a new tick: moves the window on.
    pub(crate) fn advance_window(&mut self) {
        if let Some(history) = &self.history {
            let tick = self.tick;
            self.finalise_before(tick.saturating_sub(history.window));
            self.history_mut().record_mut(tick).open(tick);
        }
    }

    /// Gives up the ticks before `tick`, and confirms their events.
    pub(crate) fn finalise_before(&mut self, tick: u64) {
        let Some(history) = self.history.as_deref_mut() else {
            return;
        };
        while history.horizon < tick {
            let events = &mut history.record_mut(history.horizon).shown.events;
            self.notices.settle(events, Status::Confirmed);
            history.horizon += 1;
        }
        while history
            .keyframes
            .get(1)
            .is_some_and(|next| next.tick <= history.horizon)
        {
            if let Some(oldest) = history.keyframes.pop_front() {
                history.retire(oldest);
            }
        }
    }

    /// Retracts the events of the ticks that a rollback has discarded and no step has run again.
    pub(crate) fn retract_discarded(&mut self) {
        let records = self
            .history
            .iter_mut()
            .flat_map(|history| &mut history.records);
        for record in records.filter(|record| record.tick >= self.tick) {
            self.notices
                .settle(&mut record.shown.events, Status::Retracted);
        }
    }

    /// Starts history afresh, for a world that has become another. What has been shown stands.
    pub(crate) fn forget_history(&mut self) {
        let Some(history) = self.history.as_deref_mut() else {
            return;
        };
        for record in &mut history.records {
            self.notices
                .settle(&mut record.shown.events, Status::Confirmed);
        }
        for table in &mut self.store.tables {
            table.blocks.iter_mut().for_each(Block::renew_for_history);
        }
        *history = super::History::new(self.registry, history.window, self.tick);
    }

    /// Begins a tick in each table, but for those that a replay has left alone since the last.
    pub(crate) fn begin_tables(&mut self) {
        self.store.relocations.clear();
        for (number, table) in self.store.tables.iter_mut().enumerate() {
            let set = self
                .history
                .as_deref_mut()
                .map(|history| &mut history.set[number]);
            if !set.is_some_and(|set| std::mem::replace(&mut set.is_quiet, set.in_use)) {
                table.begin_tick();
            }
        }
    }

    /// At the start of a tick. A table that reads a shared value which now differs must run whole.
    pub(crate) fn record_beginning(&mut self) {
        let (tick, Some(history)) = (self.tick, self.history.as_deref_mut()) else {
            return;
        };
        history.sweeps_done = 0;
        for (set, table) in history
            .set
            .iter_mut()
            .zip(&self.store.tables)
            .filter(|(set, _)| set.in_use)
        {
            set.gather(table);
            set.blocks_in_use().iter_mut().for_each(Block::begin_tick);
        }
        let record = history.record_mut(tick);
        record.touched_by_calls = record.touched.len();
        record.shown.begin_tick();
        self.faults.begin_tick(record.shown.faults);
        let different = record.shared.copy_current(&self.shared);
        for table in 0..self.store.tables.len() {
            if self.store.tables[table].shared_read & different != 0 && self.is_partial(table) {
                self.make_whole(table);
            }
        }
    }

    /// Once this tick's input is staged: keeps it, or in a replay puts the kept input in its place.
    pub(crate) fn record_input(&mut self) {
        let (tick, Some(history)) = (self.tick, self.history.as_deref_mut()) else {
            return;
        };
        let (replaying, staged) = (history.replaying, self.inputs.all_staged());
        let kept = &mut history.record_mut(tick).inputs;
        if replaying {
            staged.copy_from_slice(kept);
        } else {
            kept.clear();
            kept.extend_from_slice(staged);
        }
    }

    /// The same for this tick's orders.
    pub(crate) fn record_orders(&mut self) {
        let Some(history) = self.history.as_deref_mut() else {
            return;
        };
        let replaying = history.replaying;
        let kept = &mut history.record_mut(self.tick).orders;
        if replaying {
            self.orders.now.clone_from(kept);
        } else {
            kept.clone_from(&self.orders.now);
        }
    }

    /// At a boundary, after the tables that run whole are indexed: lays the touched entities of the
    /// others over the indices that they had.
    pub(crate) fn record_boundary(&mut self) {
        let (tick, Some(history)) = (self.tick, self.history.as_deref()) else {
            return;
        };
        for (table, set) in history.set.iter().enumerate().filter(|(_, set)| set.in_use) {
            if let Some(index) = &history.record(tick).indices[table] {
                let changes = set
                    .slots
                    .iter()
                    .map(|slot| (*slot, self.spatial_entry((table, *slot as usize))));
                let overlaid = index.overlaid(changes);
                self.spatial.set_index(table, overlaid);
            }
        }
        let mut indices = std::mem::take(&mut self.history_mut().record_mut(tick).indices);
        self.copy_indices(&mut indices);
        self.history_mut().record_mut(tick).indices = indices;
    }

    /// Runs a hook on the touched entities of its table, and queues their commands among those that
    /// the others gave before.
    pub(crate) fn sweep_touched(&mut self, hook: &HookInfo) {
        let Some(mut history) = self.history.take() else {
            return;
        };
        let (number, env) = (hook.table(), self.sweep_env(hook, self.tick, &self.shared));
        let mut set = std::mem::take(&mut history.set[number]);
        set.gather(&self.store.tables[number]);
        let mut shared_read = 0;
        for (at, slots) in set.slots.chunks(BLOCK_SLOTS).enumerate() {
            let block = &mut set.blocks[at];
            hook.run(block, None, &env);
            shared_read |= block.shared_read;
            block
                .commands
                .drain_into(&mut set.commands, hook, |lane| slots[lane] as usize);
        }
        for (command, payload) in history.record(self.tick).commands.iter() {
            if command.is_from(hook) && set.row_of(command.slot as usize).is_none() {
                set.commands.push_copy(command, payload);
            }
        }
        set.commands
            .drain_into(&mut self.commands, hook, |slot| slot);
        self.store.tables[number].shared_read |= shared_read;
        history.set[number] = set;
        self.history = Some(history);
    }

    /// After one of the tick's two sweeps.
    pub(crate) fn record_sweep(&mut self) {
        if let Some(history) = &mut self.history {
            history.sweeps_done += 1;
        }
    }

    /// Takes the commands that this tick has applied, and leaves a buffer to clear.
    pub(crate) fn record_commands(&mut self, commands: &mut CommandBuffer) {
        if let Some(history) = &mut self.history {
            std::mem::swap(&mut history.record_mut(self.tick).commands, commands);
        }
    }

    /// At the end of a tick: tells the presentation side how its events differ from an earlier run's.
    pub(crate) fn record_end(&mut self) {
        // A replay starts at a keyframe, which may be among the ticks that are final and told.
        if self
            .history
            .as_ref()
            .is_some_and(|history| self.tick < history.horizon)
        {
            self.faults.end_tick();
            return;
        }
        let shown = self
            .history
            .as_deref_mut()
            .map(|history| &mut history.record_mut(self.tick).shown);
        let faults = self.faults.end_tick();
        let events = shown.map(|shown| {
            shown.faults = shown.faults.max(faults);
            &mut shown.events
        });
        self.notices
            .present_tick(self.tick, self.registry, &self.events.simulated, events);
    }

    /// Notes that `source` does something of a `kind` to local entities, and says whether to do it:
    /// not if an earlier run of the running tick has.
    pub(crate) fn is_first_time(&mut self, source: u64, kind: u32) -> bool {
        match &mut self.history {
            Some(history) if self.access == AccessPhase::Tick => history
                .record_mut(self.tick)
                .shown
                .is_first_time(source, kind),
            _ => true,
        }
    }
}
