//! Runs the entities' hooks, and applies the commands that they give.

use super::Context;
use crate::lanes::Lane;
use crate::schema::Moment;
use crate::storage::{BLOCK_SLOTS, Table};
use crate::sweep::{Command, Op, Phase, SweepEnv};
use crate::{EntityId, Error, Pool, Result, Rng};

/// Below this many entities, waking another thread costs more than it saves.
const PARALLEL_FROM: usize = 8 * BLOCK_SLOTS;

/// Runs `work` on each block of a table, on the pool where that pays.
pub(super) fn for_each_block(
    pool: &Pool,
    table: &mut Table,
    work: impl Fn(usize, &mut crate::storage::Block) + Sync,
) {
    if table.live >= PARALLEL_FROM {
        pool.for_each_mut(&mut table.blocks, work);
    } else {
        table
            .blocks
            .iter_mut()
            .enumerate()
            .for_each(|(at, block)| work(at, block));
    }
}

impl Context {
    /// The stream from which the entities of one type fork their own in one phase of `tick`.
    pub(crate) fn sweep_stream(&self, key: u32, phase: Phase, tick: u64) -> Rng {
        let time = if phase == Phase::ScalarUpdate {
            self.frames
        } else {
            tick
        };
        let keys = [key, phase as u32, time as u32, (time >> 32) as u32];
        keys.into_iter().fold(Rng::new(self.seed), Rng::fork)
    }

    /// Runs one phase's hooks and queues their commands.
    pub(super) fn sweep_phase(&mut self, phase: Phase) {
        for hook in self
            .registry
            .hooks
            .iter()
            .filter(|hook| hook.phase == phase)
        {
            let number = hook.table();
            if self.store.tables[number].live == 0 {
                continue;
            }
            let env = SweepEnv {
                mode: self.mode,
                tick: self.tick,
                frame_dt: self.frame_dt,
                rng: self.sweep_stream(self.store.tables[number].info.key, phase, self.tick),
                shared: &self.shared,
            };
            let table = &mut self.store.tables[number];
            for_each_block(&self.pool, table, |at, block| hook.run(at, block, &env));
            for (at, block) in table.blocks.iter_mut().enumerate() {
                if !block.commands.is_empty() {
                    block
                        .commands
                        .drain_into(&mut self.commands, number, at * BLOCK_SLOTS);
                }
            }
        }
    }

    pub(super) fn apply_commands(&mut self) {
        let mut commands = std::mem::take(&mut self.commands);
        for (command, payload) in commands.iter() {
            if let Err(error) = self.apply(command, payload) {
                self.faults.report(self.tick, error);
            }
        }
        commands.clear();
        self.commands = commands;
    }

    fn apply(&mut self, command: &Command, payload: &[u32]) -> Result<()> {
        let source = self.store.tables[command.table as usize].info;
        let simulated = source.tier.is_simulated() && self.moment == Moment::Tick;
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
                self.spawn_words(table as usize, payload, enabled)?;
            }
            Op::Despawn => {
                // Two entities may well despawn the same one, so a stale target is no fault.
                if let Ok((table, slot)) =
                    self.locate_any(EntityId::from_words(0, &mut |at| payload[at]))
                {
                    check("despawning", &self.store.tables[table])?;
                    self.store.despawn(table, slot);
                }
            }
            Op::Emit { event } if simulated => self.events.simulated[event as usize].push(payload),
            Op::Emit { event } => self.events.local[event as usize].push(payload),
        }
        Ok(())
    }
}
