//! Checkpoints: a keyframe of each tick under a sync test, to compare a replay with.
//!
//! They share their pages with the keyframes, so one costs only the columns that its tick changed.

use super::History;
use super::keyframe::Keyframe;
use crate::sim::{SimCopy, SimView};
use crate::storage::{BlockCopy, Store};

/// A checkpoint, copied out to be searched for a difference.
pub(crate) struct Checkpoint<'a> {
    /// The blocks of each simulated table.
    pub tables: Vec<Vec<BlockCopy>>,
    pub sim: &'a SimCopy,
    pub hash: Option<u64>,
}

impl History {
    /// Keeps the present as a checkpoint, in place of any other of this tick.
    pub fn keep_checkpoint(&mut self, store: &Store, now: SimView<'_>) {
        let tick = now.clock.tick;
        let mut checkpoint = (self.checkpoints.pop_if(|last| last.tick == tick))
            .or_else(|| self.spare_keyframes.pop())
            .unwrap_or_else(|| Keyframe::new(now.env.registry));
        self.capture_into(&mut checkpoint, store, now, true);
        self.checkpoints.push(checkpoint);
    }

    /// Lets go of the checkpoints before `tick`.
    pub fn drop_checkpoints_before(&mut self, tick: u64) {
        let count = self.checkpoints.partition_point(|own| own.tick < tick);
        for mut checkpoint in self.checkpoints.drain(..count) {
            checkpoint.release(&mut self.pages);
            self.spare_keyframes.push(checkpoint);
        }
    }

    /// The checkpoint of the tick being replayed, if the present differs from it.
    pub fn different_checkpoint(&self, store: &Store, now: SimView<'_>) -> Option<Checkpoint<'_>> {
        let tick = now.clock.tick;
        let checkpoint = self.checkpoints.iter().find(|own| own.tick == tick)?;
        let is_same = checkpoint.sim_hash == Some(now.sim.hash(tick, now.env.registry))
            && store.simulated_tables().all(|(number, table)| {
                checkpoint.tables[number].equals(table, &self.mirrors[number], &self.pages, tick)
            });
        let copy = |(number, table): (usize, _)| checkpoint.tables[number].copy(table, &self.pages);
        (!is_same).then(|| Checkpoint {
            tables: store.simulated_tables().map(copy).collect(),
            sim: &checkpoint.sim,
            hash: checkpoint.hash(store, &self.pages),
        })
    }
}
