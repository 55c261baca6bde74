//! What code that runs on every peer knows of local entities: only those that it has made itself.
//!
//! Each of its spawns succeeds, under a handle that is the same on every peer and in every replay.
//! Only when that code has ended are the repeats, and those that do not fit, taken away again.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Context;
use crate::schema::AccessPhase;
use crate::storage::{BLOCK_SLOTS, MAX_CAPACITY};
use crate::{EntityId, Error};

/// The top two bits of an id say that a tick or a travel made the entity. No slot is that high.
const ORIGIN_SHIFT: u32 = 30;
const IN_TICK: u32 = 2;
const IN_TRAVEL: u32 = 3;

#[derive(Default)]
pub(crate) struct LocalEntities {
    /// The handles that name something, while the others are hidden.
    visible: Option<Visible>,
    spawns: Vec<Spawn>,
    /// How many entities each spawner has made, by table. Its order is never read.
    counts: HashMap<(u64, usize), u32>,
}

#[derive(Clone, Copy)]
struct Visible {
    origin: u32,
    generation: u32,
}

struct Spawn {
    spawner: u64,
    table: usize,
    entity: EntityId,
    /// The slot of the entity that got this handle in an earlier run.
    displaced: Option<usize>,
}

impl LocalEntities {
    #[inline(always)]
    pub fn are_hidden(&self) -> bool {
        self.visible.is_some()
    }

    /// Whether a handle of a local type must read as stale.
    #[inline]
    pub fn hides(&self, id: u32, generation: u32) -> bool {
        self.visible.is_some_and(|visible| {
            id >> ORIGIN_SHIFT != visible.origin || generation != visible.generation
        })
    }
}

impl Context {
    /// Comes before the hooks of a tick or of a travel.
    pub(crate) fn hide_local_state(&mut self) {
        let is_tick = self.access == AccessPhase::Tick;
        self.local_entities.visible = Some(Visible {
            origin: if is_tick { IN_TICK } else { IN_TRAVEL },
            generation: (self.tick as u32).wrapping_add(1).max(1),
        });
        self.constructs.hide_local_fields();
    }

    /// Comes after those hooks.
    pub(crate) fn reveal_local_state(&mut self) {
        self.local_entities.visible = None;
        let (faults, tick) = (&mut self.faults, self.tick);
        (self.constructs)
            .reveal_local_fields(|field| faults.report(tick, Error::LocalField(field)));
        if self.local_entities.spawns.is_empty() {
            return;
        }
        self.local_entities.counts.clear();
        let mut spawns = std::mem::take(&mut self.local_entities.spawns);
        spawns.retain(|spawn| !self.remove_if_repeated(spawn));
        while let Some(spawn) = spawns.pop() {
            let budget = self.store.budgets[0];
            if let Some((table, slot)) = self
                .locate_any(spawn.entity)
                .ok()
                .filter(|_| budget.live > budget.capacity)
            {
                let full = self.store.full(self.store.tables[table].info);
                self.faults.report(self.tick, full);
                self.store.despawn(table, slot);
            }
        }
        self.local_entities.spawns = spawns;
    }

    /// Takes a spawn back if an earlier run of this tick has made it, and says whether one had.
    fn remove_if_repeated(&mut self, spawn: &Spawn) -> bool {
        let is_first = self.is_first_time(spawn.spawner, spawn.entity.key);
        if is_first && spawn.displaced.is_none() {
            return false;
        }
        let EntityId { id, generation, .. } = spawn.entity;
        let table = &mut self.store.tables[spawn.table];
        if let Some(slot) = table.slot_of_remains(id, generation) {
            table.set_identity(slot, slot as u32, table.generation_at(self.tick));
            (table.moved).extend(spawn.displaced.map(|slot| ((id, generation), slot as u32)));
            if table.blocks[slot / BLOCK_SLOTS].state.alive.get(slot) {
                self.store.despawn(spawn.table, slot);
            }
        }
        true
    }

    /// Spawns a local entity for the running construct, or between steps.
    pub(crate) fn spawn_local(
        &mut self,
        table: usize,
        words: &[u32],
        enabled: bool,
    ) -> crate::Result<EntityId> {
        let Some(visible) = self.local_entities.visible else {
            return self.store.spawn_words(table, words, self.tick, enabled);
        };
        let capacity = std::mem::replace(&mut self.store.budgets[0].capacity, 2 * MAX_CAPACITY);
        let spawned = self.store.spawn_words(table, words, self.tick, enabled);
        self.store.budgets[0].capacity = capacity;
        let spawned = spawned?;

        let spawner = self.constructs.running_name();
        let count = self
            .local_entities
            .counts
            .entry((spawner, table))
            .or_default();
        *count += 1;
        let hash = xxh3_64_with_seed(&spawner.to_le_bytes(), spawned.key.into());
        let entity = EntityId {
            id: (visible.origin << ORIGIN_SHIFT)
                | ((hash as u32).wrapping_add(*count) % (1 << ORIGIN_SHIFT)),
            generation: visible.generation,
            ..spawned
        };
        let entities = &mut self.store.tables[table];
        self.local_entities.spawns.push(Spawn {
            spawner,
            table,
            entity,
            displaced: entities.slot_of_remains(entity.id, entity.generation),
        });
        entities.set_identity(spawned.id as usize, entity.id, entity.generation);
        Ok(entity)
    }

    /// Whether to go on with a change to all of a table. A replay repeats none to a local one.
    pub(crate) fn should_change_all(&mut self, table: usize) -> bool {
        let entities = &self.store.tables[table];
        // The complement keeps these apart from the same construct's spawns.
        let kind = !entities.info.key;
        entities.is_simulated() || self.is_first_time(self.constructs.running_name(), kind)
    }
}
