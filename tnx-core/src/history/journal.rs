//! Calls made between steps, kept as what they changed so that a replay can repeat them.
//!
//! A closure cannot be kept, so a write is found by comparing its target with a copy from before.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::schema::BLOCK_SLOTS;
use crate::sim::Sim;
use crate::sim::construct::ConstructKey;
use crate::sim::grid::Cells;
use crate::sim::navigation::Navigation;
use crate::storage::{Location, Store};
use crate::{EntityId, Flags, Rng, Transform};

pub(crate) enum Call {
    Spawn {
        entity: EntityId,
        enabled: bool,
        words: Box<[u32]>,
    },
    Despawn(EntityId),
    Write {
        entity: EntityId,
        column: usize,
        word: u32,
    },
    SetFlags {
        entity: EntityId,
        flags: Flags,
        on: bool,
    },
    Attach {
        child: EntityId,
        to: Option<(EntityId, Transform)>,
    },
    Share {
        kind: usize,
        words: Box<[u32]>,
    },
    ShareGrid {
        kind: usize,
        grid: Option<Arc<Cells>>,
    },
    Emit {
        kind: usize,
        words: Box<[u32]>,
    },
    Send {
        receiver: u32,
        words: Box<[u32]>,
    },
    Create(ConstructKey),
    Destroy(ConstructKey),
    /// The fields that changed, by their place in the construct.
    SetFields {
        construct: ConstructKey,
        fields: Vec<(usize, Vec<u32>)>,
    },
    SetRng(Rng),
    /// Navigation before a call and after it.
    Navigate([Arc<Navigation>; 2]),
}

/// So many rows stay in the cache until they are compared.
const MAX_WATCHES: usize = 256;

/// The targets of this gap's calls, as they were before.
#[derive(Default)]
pub(crate) struct Journal {
    /// The table and handle of each entity, which may be listed more than once.
    entities: Vec<(usize, EntityId)>,
    /// Their rows, end to end.
    rows: Vec<u32>,
    constructs: BTreeMap<ConstructKey, Vec<Vec<u32>>>,
    grids: Vec<usize>,
    pub(super) rng: Option<Rng>,
    /// Set inside a call that is kept whole, whose writes it will repeat by itself.
    pub paused: bool,
}

impl Journal {
    /// Whether so many entities wait to be compared that their writes should be kept now.
    pub fn is_full(&self) -> bool {
        self.entities.len() >= MAX_WATCHES
    }

    /// Remembers an entity that is about to be written.
    pub fn watch_entity(&mut self, at: Location, store: &Store) {
        let watched = (at.table, store.entity_at(at));
        if self.entities.last() != Some(&watched) {
            self.entities.push(watched);
            let block = store.block(at);
            self.rows
                .extend((0..store.info(at).words).map(|column| block.word(column, at.lane())));
        }
    }

    /// Remembers a construct that is about to be called. A new one has no `fields`.
    pub fn watch_construct(
        &mut self,
        construct: ConstructKey,
        fields: impl FnOnce() -> Vec<Vec<u32>>,
    ) {
        self.constructs.entry(construct).or_insert_with(fields);
    }

    /// Remembers that a type's grid is about to be replaced.
    pub fn watch_grid(&mut self, kind: usize) {
        if !self.grids.contains(&kind) {
            self.grids.push(kind);
        }
    }

    /// Turns the changes to the watched entities into calls.
    pub(super) fn keep_writes(&mut self, store: &Store, calls: &mut Vec<Call>) {
        let mut rows = &self.rows[..];
        for (table, entity) in self.entities.drain(..) {
            let table = &store.tables[table];
            let before = rows.split_off(..table.info.words).unwrap_or_default();
            let Some(slot) = table.slot_of(entity.id, entity.generation) else {
                continue;
            };
            let word = |column| table.blocks[slot / BLOCK_SLOTS].word(column, slot % BLOCK_SLOTS);
            let differs = |column| word(column) != before[column] && !table.info.is_local(column);
            // Part of a handle or of a rotation would be a value that nobody wrote.
            table.info.shape.each_whole_value(0, &mut |columns, _| {
                if columns.clone().any(differs) {
                    calls.extend(columns.map(|column| Call::Write {
                        entity,
                        column,
                        word: word(column),
                    }));
                }
            });
        }
        self.rows.clear();
    }

    /// Turns all that is being watched into calls.
    pub(super) fn close(&mut self, store: &Store, sim: &Sim, calls: &mut Vec<Call>) {
        if self.rng.replace(sim.rng) != Some(sim.rng) {
            calls.push(Call::SetRng(sim.rng));
        }
        self.keep_writes(store, calls);
        for (construct, before) in std::mem::take(&mut self.constructs) {
            let mut fields: Vec<_> = sim
                .constructs
                .fields(construct)
                .into_iter()
                .enumerate()
                .collect();
            fields.retain(|(at, words)| before.get(*at) != Some(words));
            if !fields.is_empty() {
                calls.push(Call::SetFields { construct, fields });
            }
        }
        for kind in self.grids.drain(..) {
            let grid = sim.shared.values[kind].grids.latest().cloned();
            calls.push(Call::ShareGrid { kind, grid });
        }
    }
}
