//! Runs the entities' hooks, and applies the commands that they give.

use super::Context;
use crate::base::span::span;
use crate::lanes::Lane;
use crate::schema::{AccessPhase, BLOCK_SLOTS, Phase};
use crate::sim::SimView;
use crate::sim::sweep::{HookInfo, Receiver};
use crate::storage::{Command, CommandBuffer, Op, Table};
use crate::{EntityId, Error, Result};

impl Context {
    /// Runs one phase's hooks and queues their commands.
    pub(crate) fn sweep_phase(&mut self, phase: Phase) {
        let now = SimView::new(&self.env, &self.clock, &self.sim);
        let history = &mut self.history;
        let store = &mut self.entities.store;
        let queue = &mut self.local.commands;
        for hook in now
            .env
            .hooks
            .iter()
            .filter(|hook| hook.source.phase == phase)
        {
            let table = &mut store.tables[hook.table()];
            match history {
                Some(history) if history.is_partial(hook.table()) => {
                    history.sweep_touched(hook, store, now, queue)
                }
                Some(history) if history.is_replaying() && !table.is_simulated() => {}
                _ if table.live > 0 => sweep_table(hook, table, now, history.is_some(), queue),
                _ => {}
            }
        }
        if let Some(history) = history {
            history.record_sweep();
        }
    }

    pub(crate) fn apply_commands(&mut self) {
        let mut commands = std::mem::take(&mut self.local.commands);
        debug_assert!(
            commands.is_in_order(),
            "no width or thread count may reorder commands"
        );
        for (command, payload) in commands.iter() {
            if let Err(error) = self.apply(command, payload) {
                self.local.faults.report(self.clock.tick, error);
            }
        }
        if let Some(history) = &mut self.history
            && self.clock.access == AccessPhase::Tick
        {
            history.record_commands(self.clock.tick, &mut commands);
        }
        commands.clear();
        self.local.commands = commands;
    }

    fn apply(&mut self, command: &Command, payload: &[u32]) -> Result<()> {
        let source = self.entities.store.tables[command.source.table as usize].info;
        let simulated = source.tier.is_simulated() && self.clock.access == AccessPhase::Tick;
        let check = |verb: &str, target: &Table| {
            if simulated || !target.is_simulated() {
                return Ok(());
            }
            let source = source.name;
            let target = target.info.name;
            Err(Error::NotSimulated(format!(
                "a `{source}` {verb} a `{target}`"
            )))
        };
        match command.op {
            Op::Spawn { table, enabled } => {
                check("spawning", &self.entities.store.tables[table as usize])?;
                let spawner = u64::from(source.key) << 32 | u64::from(command.slot);
                let target = self.entities.store.tables[table as usize].info;
                if target.tier.is_simulated() || self.is_first_time(spawner, target.key) {
                    self.spawn_for(spawner, table as usize, payload, enabled)?;
                }
            }
            Op::Despawn => {
                // Two entities may well despawn the same one, so a stale target is no fault.
                let target = EntityId::from_words(0, &mut |at| payload[at]);
                if let Ok(at) = self.entities.locate_any(target) {
                    check("despawning", &self.entities.store.tables[at.table])?;
                    self.despawn_at(at);
                }
            }
            // It is on its way already.
            Op::Send { .. } if simulated => {}
            Op::Send { receiver } => {
                let effect = Receiver::all()[receiver as usize].effect;
                let source = source.name;
                return Err(Error::NotSimulated(format!(
                    "a `{source}` sending a `{effect}`"
                )));
            }
            Op::Emit { event } if simulated => self.sim.events[event as usize].push(payload),
            Op::Emit { event } => self.emit_final(event as usize, payload, false),
        }
        Ok(())
    }
}

fn sweep_table(
    hook: &HookInfo,
    table: &mut Table,
    now: SimView<'_>,
    has_history: bool,
    queue: &mut CommandBuffer,
) {
    let _span = span!("sweep", name = table.info.name);
    let env = now.present_env(hook, table.live, has_history);
    let is_in_place = table.moved.is_empty();
    now.env
        .pool
        .if_worth(table.live)
        .for_each_mut(&mut table.blocks, |at, block| {
            hook.run(block, is_in_place.then_some(at), &env);
        });
    // In block order, whichever thread ran each.
    for (at, block) in table.blocks.iter_mut().enumerate() {
        table.shared_read |= block.shared_read;
        block
            .commands
            .drain_into(queue, hook.source, |lane| at * BLOCK_SLOTS + lane);
    }
}
