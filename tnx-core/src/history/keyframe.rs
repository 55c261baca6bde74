//! All simulation state, as a step found it, and what hooks see and receive until the next keyframe.

use std::sync::Arc;

use super::pages::Pages;
use super::table_snapshot::TableSnapshot;
use crate::base::digest::Digest;
use crate::schema::Registry;
use crate::sim::SimCopy;
use crate::sim::spatial::Index;
use crate::sim::sweep::{Effects, TotalInfo};
use crate::sim::views::BoundaryView;
use crate::storage::{Reads, Store};

/// Peers compare their hashes at the multiples of this tick.
pub const COMPARED_EVERY: u64 = 128;

#[derive(Default)]
pub(super) struct Keyframe {
    pub tick: u64,
    /// Those of local tables stay empty.
    pub tables: Vec<TableSnapshot>,
    pub indices: Vec<Option<Index>>,
    pub sim: SimCopy,
    /// The hash of `sim`, at the ticks that peers compare.
    pub sim_hash: Option<u64>,
    /// For each table, the view that hooks have until the next keyframe.
    pub views: Vec<Option<Arc<BoundaryView>>>,
    /// What they have read of those.
    pub reads: Reads,
    /// The effects that arrive just before the next keyframe, sorted.
    pub delivered: Effects,
    /// The sums of each `#[total]` method at this boundary.
    pub subtotals: Vec<Vec<u32>>,
}

impl Keyframe {
    pub fn new(registry: &Registry) -> Self {
        Self {
            tables: registry
                .entities
                .iter()
                .map(|_| TableSnapshot::default())
                .collect(),
            sim: SimCopy::new(registry),
            views: vec![None; registry.entities.len()],
            subtotals: vec![Vec::new(); TotalInfo::all().len()],
            ..Self::default()
        }
    }

    pub fn release(&mut self, pages: &mut Pages) {
        self.tables
            .iter_mut()
            .for_each(|table| table.release(pages));
        self.indices.clear();
        self.sim.release();
        self.reads.clear();
        self.delivered.clear();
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
        let tables: usize = self.tables.iter().map(TableSnapshot::bytes).sum();
        tables + self.sim.bytes() + self.reads.bytes() + self.delivered.bytes()
    }
}
