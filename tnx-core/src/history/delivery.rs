//! Effects in a table that replays in part. Only an entity whose effects differ needs to run.

use super::History;
use crate::sim::SimView;
use crate::sim::sweep::{Effects, HookInfo, Sent};
use crate::storage::{CommandBuffer, Location, Store};

impl History {
    /// Delivers to the replay set of table number `number`, once that has each such entity.
    pub fn deliver_changed(
        &mut self,
        due: &Effects,
        number: usize,
        store: &mut Store,
        now: SimView<'_>,
        queue: &mut CommandBuffer,
    ) {
        let tick = now.clock.tick;
        let old = std::mem::take(&mut self.interval_mut(tick).delivered);
        let mut before = old.by_id(number).peekable();
        let mut after = due.by_id(number).peekable();
        // With history, an id is a slot.
        while let Some(id) = [before.peek(), after.peek()]
            .into_iter()
            .flatten()
            .map(|own| own[0].id)
            .min()
        {
            let [before, after] = [&mut before, &mut after]
                .map(|groups| groups.next_if(|own| own[0].id == id).unwrap_or_default());
            let is_for_living =
                |sent: &Sent| store.tables[number].slot_of(id, sent.generation).is_some();
            if !old.are_same(before, due, after) && before.iter().chain(after).any(is_for_living) {
                self.wake_caught_up(Location::new(number, id as usize), store, now);
            }
        }
        drop((before, after));
        self.interval_mut(tick).delivered = old;

        let hook = HookInfo::receiving(number);
        let table = &mut store.tables[number];
        let env = now.present_env(&hook, table.live, true);
        let set = &mut self.sets[number];
        set.gather(table);
        for own in due.by_id(number) {
            let slot = own[0].id as usize;
            if let Some(row) = set.row_of(slot)
                && table.is_alive(slot)
            {
                let (block, lane) = super::replay_set::row_in(&mut set.blocks, row);
                due.deliver(own, slot, (block, lane), &mut set.commands, &env);
                table.shared_read |= block.shared_read;
            }
        }
        self.queue_commands(hook.source, tick, queue);
    }

    /// After the entities have received `due`.
    pub fn record_delivery(&mut self, tick: u64, due: &Effects) {
        self.interval_mut(tick).delivered.copy_from(due);
        self.sweeps_done += 1;
    }
}
