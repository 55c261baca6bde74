//! What code that runs on every peer knows of local entities: only those that it has made itself.
//!
//! Each of its spawns succeeds, under a handle that is the same on every peer and in every replay.
//! Only when that code has ended are the repeats, and those that do not fit, taken away again.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Context;
use crate::schema::{AccessPhase, BLOCK_SLOTS};
use crate::sim::{Entities, IN_TICK, IN_TRAVEL, LocalSpawn, ORIGIN_SHIFT, Visible};
use crate::storage::{Location, MAX_CAPACITY};
use crate::{EntityId, Error};

impl Context {
    /// Comes before the hooks of a tick or of a travel.
    pub(crate) fn hide_local_state(&mut self) {
        let is_tick = self.clock.access == AccessPhase::Tick;
        self.entities.local.visible = Some(Visible {
            origin: if is_tick { IN_TICK } else { IN_TRAVEL },
            generation: (self.clock.tick as u32).wrapping_add(1).max(1),
        });
        self.sim.constructs.hide_local_fields();
    }

    /// Comes after those hooks.
    pub(crate) fn reveal_local_state(&mut self) {
        self.entities.local.visible = None;
        let faults = &mut self.local.faults;
        let tick = self.clock.tick;
        (self.sim.constructs)
            .reveal_local_fields(|field| faults.report(tick, Error::LocalField(field)));
        if self.entities.local.spawns.is_empty() {
            return;
        }
        self.entities.local.counts.clear();
        let mut spawns = std::mem::take(&mut self.entities.local.spawns);
        spawns.retain(|spawn| !self.remove_if_repeated(spawn));
        while let Some(spawn) = spawns.pop() {
            let budget = self.entities.store.budgets[0];
            if budget.live > budget.capacity
                && let Ok(at) = self.entities.locate_any(spawn.entity)
            {
                let full = self.entities.store.full(self.entities.store.info(at));
                self.local.faults.report(self.clock.tick, full);
                self.entities.store.despawn(at);
            }
        }
        self.entities.local.spawns = spawns;
    }

    /// Takes a spawn back if an earlier run of this tick has made it, and says whether one had.
    fn remove_if_repeated(&mut self, spawn: &LocalSpawn) -> bool {
        let is_first = self.is_first_time(spawn.spawner, spawn.entity.key);
        if is_first && spawn.displaced.is_none() {
            return false;
        }
        let EntityId { id, generation, .. } = spawn.entity;
        let table = &mut self.entities.store.tables[spawn.table];
        if let Some(slot) = table.slot_of_remains(id, generation) {
            table.set_identity(slot, slot as u32, table.generation_at(self.clock.tick));
            (table.moved).extend(spawn.displaced.map(|slot| ((id, generation), slot as u32)));
            if table.blocks[slot / BLOCK_SLOTS].state.alive.get(slot) {
                self.entities
                    .store
                    .despawn(Location::new(spawn.table, slot));
            }
        }
        true
    }

    /// Spawns a local entity for the running construct, or between steps.
    pub(super) fn spawn_local(
        &mut self,
        table: usize,
        words: &[u32],
        enabled: bool,
    ) -> crate::Result<EntityId> {
        let Entities { store, local, .. } = &mut self.entities;
        let Some(visible) = local.visible else {
            return store.spawn_words(table, words, self.clock.tick, enabled);
        };
        let capacity = std::mem::replace(&mut store.budgets[0].capacity, 2 * MAX_CAPACITY);
        let spawned = store.spawn_words(table, words, self.clock.tick, enabled);
        store.budgets[0].capacity = capacity;
        let spawned = spawned?;

        let spawner = self.sim.constructs.running_name();
        let count = local.counts.entry((spawner, table)).or_default();
        *count += 1;
        let hash = xxh3_64_with_seed(&spawner.to_le_bytes(), spawned.key.into());
        let entity = EntityId {
            id: (visible.origin << ORIGIN_SHIFT)
                | ((hash as u32).wrapping_add(*count) % (1 << ORIGIN_SHIFT)),
            generation: visible.generation,
            ..spawned
        };
        let entities = &mut store.tables[table];
        local.spawns.push(LocalSpawn {
            spawner,
            table,
            entity,
            displaced: entities.slot_of_remains(entity.id, entity.generation),
        });
        entities.set_identity(spawned.id as usize, entity.id, entity.generation);
        Ok(entity)
    }

    /// Whether to go on with a change to all of a table. A replay repeats none to a local one.
    pub(super) fn should_change_all(&mut self, table: usize) -> bool {
        let entities = &self.entities.store.tables[table];
        // The complement keeps these apart from the same construct's spawns.
        let kind = !entities.info.key;
        entities.is_simulated() || self.is_first_time(self.sim.constructs.running_name(), kind)
    }
}
