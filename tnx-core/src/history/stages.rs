//! History's part in each stage of a tick, whether that runs for the first time or is replayed.

use super::History;
use super::keyframe::Keyframe;
use super::record::Shown;
use crate::PHYSICS_DIVISOR;
use crate::base::span::span;
use crate::schema::BLOCK_SLOTS;
use crate::sim::orders::Order;
use crate::sim::sweep::HookInfo;
use crate::sim::{Entities, SimView};
use crate::storage::{Block, CommandBuffer, Location, Source, Store};

impl History {
    /// Before a new tick: closes the journal, and takes a keyframe if one is due.
    pub fn record_present(&mut self, entities: &Entities, now: SimView<'_>, is_client: bool) {
        debug_assert!(!self.is_replaying(), "a step cannot run inside a replay");
        self.close_journal(&entities.store, now);
        let tick = now.clock.tick;
        if tick.is_multiple_of(PHYSICS_DIVISOR) || self.keyframes.is_empty() || self.is_opaque(tick)
        {
            let _span = span!("keyframe");
            let spare = self.spare_keyframes.pop();
            let mut keyframe = spare.unwrap_or_else(|| Keyframe::new(now.env.registry));
            self.capture(&mut keyframe, entities, now, is_client);
            if !tick.is_multiple_of(PHYSICS_DIVISOR) {
                for (number, _) in entities.store.simulated_tables() {
                    keyframe.views[number] = now.sim.views.of(number).cloned();
                }
            }
            self.keyframes.push_back(keyframe);
        }
    }

    /// Begins a tick in every table, and gives how many faults an earlier run of it has reported.
    pub fn begin_tick(&mut self, store: &mut Store, now: SimView<'_>) -> u64 {
        self.sweeps_done = 0;
        for (set, table) in self.sets.iter_mut().zip(&mut store.tables) {
            // A table that a replay has left alone since its last tick has nothing to forget.
            if !std::mem::replace(&mut set.is_quiet, set.in_use) {
                table.begin_tick();
            }
            if set.in_use {
                set.gather(table);
                set.blocks_in_use().iter_mut().for_each(Block::begin_tick);
            }
        }
        let record = self.record_mut(now.clock.tick);
        record.touched_by_calls = record.touched.len();
        record.shown.begin_tick();
        let different = record.shared.copy_current(&now.sim.shared);
        // Untouched entities are right only under the shared values that they first read.
        for table in 0..store.tables.len() {
            if store.tables[table].shared_read & different != 0 && self.is_partial(table) {
                self.make_whole(table, store, now);
            }
        }
        self.record(now.clock.tick).shown.faults
    }

    /// Once this tick's input is staged: keeps it, or in a replay puts the kept input in its place.
    pub fn record_input(&mut self, tick: u64, staged: &mut [u32]) {
        match self.is_replaying() {
            true => staged.copy_from_slice(&self.record(tick).inputs),
            false => (*staged).clone_into(&mut self.record_mut(tick).inputs),
        }
    }

    /// The same for this tick's orders.
    pub fn record_orders(&mut self, tick: u64, orders: &mut Vec<Order>) {
        match self.is_replaying() {
            true => orders.clone_from(&self.record(tick).orders),
            false => self.record_mut(tick).orders.clone_from(orders),
        }
    }

    /// At a boundary, after the tables that run whole are indexed: lays the touched entities of the
    /// others over the indices that they had.
    pub fn record_boundary(&mut self, tick: u64, Entities { store, spatial, .. }: &mut Entities) {
        for (table, set) in self.sets.iter().enumerate().filter(|(_, set)| set.in_use) {
            if let Some(index) = &self.record(tick).indices[table] {
                let entry =
                    |slot| spatial.entry(store, Location::new(table, slot), set.holder(slot));
                let entries = set.slots.iter().map(|slot| (*slot, entry(*slot as usize)));
                let overlaid =
                    index.overlaid(entries.filter(|(slot, new)| index.entry(*slot) != *new));
                spatial.set_index(table, overlaid);
            }
        }
        spatial.copy_simulated(store, &mut self.record_mut(tick).indices);
    }

    /// Runs a hook on the touched entities of its table, and queues their commands among those that
    /// the others gave before.
    pub fn sweep_touched(
        &mut self,
        hook: &HookInfo,
        store: &mut Store,
        now: SimView<'_>,
        queue: &mut CommandBuffer,
    ) {
        let number = hook.table();
        let table = &mut store.tables[number];
        let env = now.present_env(hook, table.live, true);
        let set = &mut self.sets[number];
        set.gather(table);
        for (block, slots) in set.blocks.iter_mut().zip(set.slots.chunks(BLOCK_SLOTS)) {
            hook.run(block, None, &env);
            table.shared_read |= block.shared_read;
            let slot_of = |lane| slots[lane] as usize;
            (block.commands).drain_into(&mut set.commands, hook.source, slot_of);
        }
        self.queue_commands(hook.source, now.clock.tick, queue);
    }

    /// Queues the commands that a replay set has given, among those that the rest of its table gave before.
    pub(super) fn queue_commands(&mut self, source: Source, tick: u64, queue: &mut CommandBuffer) {
        let record = &self.records[self.place_of(tick)];
        let set = &mut self.sets[source.table as usize];
        for (command, payload) in record.commands.given_by(source) {
            if set.row_of(command.slot as usize).is_none() {
                set.commands.push_copy(command, payload);
            }
        }
        set.commands.drain_into(queue, source, |slot| slot);
    }

    /// After one of the tick's two sweeps.
    pub fn record_sweep(&mut self) {
        self.sweeps_done += 1;
    }

    /// Takes the commands that this tick has applied, and leaves a buffer to clear.
    pub fn record_commands(&mut self, tick: u64, commands: &mut CommandBuffer) {
        if !commands.reads.is_empty() {
            self.interval_mut(tick).reads.absorb(&mut commands.reads);
        }
        std::mem::swap(&mut self.record_mut(tick).commands, commands);
    }

    /// What any run of `tick` has done outside the simulation.
    pub fn shown(&mut self, tick: u64) -> &mut Shown {
        &mut self.record_mut(tick).shown
    }
}
