//! Runs the entities' hooks, and applies the commands that they give.

use super::Context;
use crate::base::span::span;
use crate::lanes::Lane;
use crate::schema::AccessPhase;
use crate::sim::SharedValues;
use crate::sim::sweep::{HookInfo, Phase, SweepEnv};
use crate::storage::{BLOCK_SLOTS, Command, Op, Table};
use crate::{EntityId, Error, Result, Rng};

/// From this many entities on, a sweep waits for memory more than it computes.
const LARGE_FROM: usize = 256 * BLOCK_SLOTS;

impl Context {
    /// What `hook` is given in `tick`.
    pub(crate) fn sweep_env<'a>(
        &self,
        hook: &HookInfo,
        tick: u64,
        shared: &'a SharedValues,
    ) -> SweepEnv<'a> {
        let time = if hook.phase == Phase::ScalarUpdate {
            self.frames
        } else {
            tick
        };
        let keys = [
            self.registry.entities[hook.table()].key,
            hook.phase as u32,
            time as u32,
            (time >> 32) as u32,
        ];
        let rng = keys.into_iter().fold(Rng::new(self.seed), Rng::fork);
        SweepEnv {
            mode: self.mode,
            tick,
            frame_dt: self.dt,
            rng,
            shared,
            is_large: self.store.tables[hook.table()].live >= LARGE_FROM,
        }
    }

    /// Runs one phase's hooks and queues their commands.
    pub(crate) fn sweep_phase(&mut self, phase: Phase) {
        for hook in self
            .registry
            .hooks
            .iter()
            .filter(|hook| hook.phase == phase)
        {
            let table = &self.store.tables[hook.table()];
            if self.is_partial(hook.table()) {
                self.sweep_touched(hook);
            } else if table.live > 0 && (table.is_simulated() || !self.is_replaying()) {
                self.sweep_table(hook);
            }
        }
        self.record_sweep();
    }

    fn sweep_table(&mut self, hook: &HookInfo) {
        let _span = span!("sweep", name = self.registry.entities[hook.table()].name);
        let env = self.sweep_env(hook, self.tick, &self.shared);
        let table = &mut self.store.tables[hook.table()];
        let is_in_place = table.moved.is_empty();
        (self.pool.if_worth(table.live)).for_each_mut(&mut table.blocks, |at, block| {
            hook.run(block, is_in_place.then_some(at), &env);
        });
        for (at, block) in table.blocks.iter_mut().enumerate() {
            table.shared_read |= block.shared_read;
            block
                .commands
                .drain_into(&mut self.commands, hook, |lane| at * BLOCK_SLOTS + lane);
        }
    }

    pub(crate) fn apply_commands(&mut self) {
        let mut commands = std::mem::take(&mut self.commands);
        for (command, payload) in commands.iter() {
            if let Err(error) = self.apply(command, payload) {
                self.faults.report(self.tick, error);
            }
        }
        if self.access == AccessPhase::Tick {
            self.record_commands(&mut commands);
        }
        commands.clear();
        self.commands = commands;
    }

    fn apply(&mut self, command: &Command, payload: &[u32]) -> Result<()> {
        let source = self.store.tables[command.table as usize].info;
        let simulated = source.tier.is_simulated() && self.access == AccessPhase::Tick;
        let check = |verb: &str, target: &Table| {
            if simulated || !target.is_simulated() {
                return Ok(());
            }
            let (source, target) = (source.name, target.info.name);
            Err(Error::NotSimulated(format!(
                "a `{source}` {verb} a `{target}`"
            )))
        };
        match command.op {
            Op::Spawn { table, enabled } => {
                check("spawning", &self.store.tables[table as usize])?;
                let spawner = u64::from(source.key) << 32 | u64::from(command.slot);
                let target = self.store.tables[table as usize].info;
                if target.tier.is_simulated() || self.is_first_time(spawner, target.key) {
                    self.spawn_for(spawner, table as usize, payload, enabled)?;
                }
            }
            Op::Despawn => {
                // Two entities may well despawn the same one, so a stale target is no fault.
                if let Ok((table, slot)) =
                    self.locate_any(EntityId::from_words(0, &mut |at| payload[at]))
                {
                    check("despawning", &self.store.tables[table])?;
                    self.despawn_at((table, slot));
                }
            }
            Op::Emit { event } if simulated => self.events.simulated[event as usize].push(payload),
            Op::Emit { event } => self.emit_final(event as usize, payload, false),
        }
        Ok(())
    }
}
