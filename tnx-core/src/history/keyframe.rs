//! All simulation state, as a step found it.

use super::pages::Pages;
use super::table_snapshot::TableSnapshot;
use crate::base::digest::Digest;
use crate::schema::Registry;
use crate::sim::SimCopy;
use crate::sim::spatial::Index;
use crate::storage::Store;

/// Peers compare their hashes at the multiples of this tick.
pub const COMPARED_EVERY: u64 = 128;

pub(super) struct Keyframe {
    pub tick: u64,
    /// Those of local tables stay empty.
    pub tables: Vec<TableSnapshot>,
    pub indices: Vec<Option<Index>>,
    pub sim: SimCopy,
    /// The hash of `sim`, at the ticks that peers compare.
    pub sim_hash: Option<u64>,
}

impl Keyframe {
    pub fn new(registry: &Registry) -> Self {
        Self {
            tick: 0,
            tables: registry
                .entities
                .iter()
                .map(|_| TableSnapshot::default())
                .collect(),
            indices: Vec::new(),
            sim: SimCopy::new(registry),
            sim_hash: None,
        }
    }

    pub fn release(&mut self, pages: &mut Pages) {
        self.tables
            .iter_mut()
            .for_each(|table| table.release(pages));
        self.indices.clear();
        self.sim.release();
    }

    /// The hash that the world had, if that of `sim` was kept.
    pub fn hash(&self, store: &Store, pages: &Pages) -> Option<u64> {
        let mut digest = Digest::new();
        digest.add(self.sim_hash?);
        for (number, table) in store.simulated_tables() {
            self.tables[number].hash_into(table, pages, self.tick, &mut digest);
        }
        Some(digest.finish())
    }

    /// Its bytes, apart from its pages.
    pub fn bytes(&self) -> usize {
        self.tables.iter().map(TableSnapshot::bytes).sum::<usize>() + self.sim.bytes()
    }
}
