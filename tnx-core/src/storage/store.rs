//! Every entity of a world: spawning and despawning, within two separate budgets.
//!
//! Local entities have a budget of their own, so they can never take the simulation's room.

use std::convert::identity;

use super::arena::{Arenas, Extent};
use super::{Block, BlockId, EntityCacheIndex, Plane, Relocation, Table};
use crate::schema::{BLOCK_SLOTS, EntityId, EntityInfo, Handle, Registry, offset};
use crate::{Entity, Error, Result};

/// The largest capacity, of simulated entities and of local ones.
pub(crate) const MAX_CAPACITY: usize = 1 << 24;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub capacity: usize,
    pub live: usize,
}

impl Budget {
    /// No slot is this high. Tombstones and uneven queues push slots past the capacity, and every
    /// slot below one takes memory.
    pub fn slot_limit(self) -> usize {
        2 * self.capacity + BLOCK_SLOTS
    }
}

/// Where an entity lies: its table, and its slot there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The place of its type in the registry.
    pub table: usize,
    /// Its place in iteration order.
    pub slot: usize,
}

impl Location {
    /// The slot `slot` of table number `table`.
    #[inline(always)]
    pub const fn new(table: usize, slot: usize) -> Self {
        Self { table, slot }
    }

    /// Its place in its block.
    #[inline(always)]
    pub(crate) const fn lane(self) -> usize {
        self.slot % BLOCK_SLOTS
    }
}

pub(crate) struct Store {
    /// One for each entity type of the program, by name.
    pub tables: Vec<Table>,
    pub arenas: Arenas,
    /// Local, then simulated.
    pub budgets: [Budget; 2],
    /// The indices that have changed since the start of the latest tick.
    pub relocations: Vec<Relocation>,

    /// Each table's key and number, by key.
    by_key: Vec<(u32, usize)>,
    /// Held while hashing, which updates caches through a shared reference.
    pub(super) hashing: std::sync::Mutex<()>,
}

impl Store {
    pub fn new(registry: &Registry, capacity: usize, local_capacity: usize) -> Self {
        // Room for each budget that the arena's types draw on, and a part-filled block for each.
        let blocks = |arena: usize| {
            let types = || {
                registry
                    .entities
                    .iter()
                    .filter(|e| e.group as usize / 2 == arena)
            };
            let room = |simulated, capacity: usize| {
                let used = types().any(|info| info.tier.is_simulated() == simulated);
                usize::from(used) * capacity.div_ceil(BLOCK_SLOTS)
            };
            room(true, capacity) + room(false, local_capacity) + types().count()
        };
        let mut by_key: Vec<_> = registry.entities.iter().map(|e| e.key).zip(0..).collect();
        by_key.sort_unstable();
        Self {
            tables: registry.entities.iter().copied().map(Table::new).collect(),
            arenas: Arenas::new(Extent([blocks(0), blocks(1)])),
            budgets: [local_capacity, capacity].map(|capacity| Budget { capacity, live: 0 }),
            relocations: Vec::new(),

            by_key,
            hashing: std::sync::Mutex::default(),
        }
    }

    #[inline(always)]
    pub fn table<E: Entity>(&self) -> &Table {
        &self.tables[E::slot().index()]
    }

    #[inline(always)]
    pub fn info(&self, at: Location) -> &'static EntityInfo {
        self.tables[at.table].info
    }

    /// A slot's block. During a replay its words may be elsewhere, but its flags and handles never.
    #[inline(always)]
    pub fn block(&self, at: Location) -> &Block {
        &self.tables[at.table].blocks[at.slot / BLOCK_SLOTS]
    }

    /// The same, to write. It does not pass history's barrier.
    #[inline(always)]
    pub fn block_mut(&mut self, at: Location) -> &mut Block {
        &mut self.tables[at.table].blocks[at.slot / BLOCK_SLOTS]
    }

    /// The entity in an occupied slot.
    #[inline]
    pub fn entity_at(&self, at: Location) -> EntityId {
        self.tables[at.table].entity_at(at.slot)
    }

    /// The tables that are simulation state, with their numbers.
    pub fn simulated_tables(&self) -> impl Iterator<Item = (usize, &Table)> {
        self.tables
            .iter()
            .enumerate()
            .filter(|(_, table)| table.is_simulated())
    }

    /// The number of the table whose type has `key`.
    #[inline]
    pub fn table_by_key(&self, key: u32) -> Option<usize> {
        let found = self.by_key.binary_search_by_key(&key, |(key, _)| *key);
        Some(self.by_key[found.ok()?].1)
    }

    /// How many more entities of a type fit.
    #[inline(always)]
    pub fn room(&self, info: &EntityInfo) -> usize {
        let budget = self.budgets[usize::from(info.tier.is_simulated())];
        budget.capacity.saturating_sub(budget.live)
    }

    /// Fails unless `count` more entities of a type fit.
    #[inline(always)]
    pub fn check_room(&self, info: &EntityInfo, count: usize) -> Result<()> {
        if count <= self.room(info) {
            return Ok(());
        }
        Err(self.full(info))
    }

    /// The error of a spawn that does not fit.
    #[inline(always)]
    pub fn full(&self, info: &EntityInfo) -> Error {
        let simulated = info.tier.is_simulated();
        Error::Full {
            entity: info.name,
            capacity: self.budgets[usize::from(simulated)].capacity,
            setting: if simulated {
                "capacity"
            } else {
                "local_capacity"
            },
        }
    }

    /// Spawns an entity whose columns `write` fills, given the block's words from its lane on.
    #[inline(always)]
    pub fn spawn_with(
        &mut self,
        (table, info): (usize, &EntityInfo),
        tick: u64,
        enabled: bool,
        write: impl FnOnce(&mut [u32], usize),
    ) -> Result<(u32, u32)> {
        self.check_room(info, 1)?;
        self.budgets[usize::from(info.tier.is_simulated())].live += 1;
        let mut slot = self.tables[table].lowest_free();
        let block = self.tables[table].blocks.get(slot / BLOCK_SLOTS);
        if block.is_none_or(|block| block.rank.is_none()) {
            slot = self.make_room(table, tick);
        }
        let table = &mut self.tables[table];
        let generation = table.generation_at(tick);
        let block = table.occupy(slot, generation, enabled);
        write(block.words_for_arrival(), slot % BLOCK_SLOTS);
        Ok((slot as u32, generation))
    }

    #[inline(always)]
    pub fn spawn<E: Entity>(&mut self, entity: &E, tick: u64, enabled: bool) -> Result<Handle<E>> {
        let (id, generation) = self.spawn_with(
            (E::slot().index(), E::INFO),
            tick,
            enabled,
            #[inline(always)]
            |words, lane| {
                let words = &mut words[..offset(E::WORDS)];
                entity.to_words(
                    0,
                    &mut identity(
                        #[inline(always)]
                        |column, word| words[offset(column) + lane] = word,
                    ),
                );
            },
        )?;
        Ok(Handle::new(id, generation))
    }

    /// Spawns an entity of any type from its words.
    pub fn spawn_words(
        &mut self,
        table: usize,
        entity: &[u32],
        tick: u64,
        enabled: bool,
    ) -> Result<EntityId> {
        let info = self.tables[table].info;
        let (id, generation) = self.spawn_with((table, info), tick, enabled, |words, lane| {
            for (column, word) in entity.iter().enumerate() {
                words[offset(column) + lane] = *word;
            }
        })?;
        Ok(EntityId::new(info.key, id, generation))
    }

    /// Spawns a simulated entity inside a tick. `spawner` is any number that names who does.
    pub fn spawn_in_tick(
        &mut self,
        spawner: u64,
        table: usize,
        entity: &[u32],
        tick: u64,
        enabled: bool,
    ) -> Result<EntityId> {
        self.check_room(self.tables[table].info, 1)?;
        self.budgets[1].live += 1;
        let turn = xxhash_rust::xxh3::xxh3_64_with_seed(&spawner.to_le_bytes(), tick);
        let mut slot = self.tables[table].next_free_for(turn);
        if slot >= self.budgets[1].slot_limit() {
            self.tables[table].reap(&mut self.arenas);
            self.tables[table].advance_generation(tick);
            slot = self.tables[table].lowest_free();
        }
        self.open_block(table, slot / BLOCK_SLOTS);
        let table = &mut self.tables[table];
        let generation = table.generation_at(tick);
        let block = table.occupy(slot, generation, enabled);
        // A replay mostly writes what is there, and history then has no columns to compare.
        for (column, word) in entity.iter().enumerate() {
            block.write_word(column, slot % BLOCK_SLOTS, *word);
        }
        Ok(table.entity_at(slot))
    }

    /// Finds a slot when every open block of a table is full.
    #[cold]
    fn make_room(&mut self, table: usize, tick: u64) -> usize {
        let entities = &mut self.tables[table];
        let capacity = self.budgets[usize::from(entities.is_simulated())].capacity;
        // Spawns and despawns with no step between them must not grow the table without bound.
        if entities.tombstones > 0 && entities.lowest_free() >= capacity {
            entities.reap(&mut self.arenas);
            entities.advance_generation(tick);
        }
        let slot = entities.lowest_free();
        self.open_block(table, slot / BLOCK_SLOTS);
        slot
    }

    /// Makes a block exist and have a place, with notices if an arena must grow for it.
    pub fn open_block(&mut self, table: usize, at: usize) {
        let before = self.arenas.extent;
        let room = self.room(self.tables[table].info);
        let id = BlockId { table, number: at };
        self.tables[table].open_block(id, room, &mut self.arenas);
        let after = self.arenas.extent;
        if before == after {
            return;
        }
        for table in &mut self.tables {
            let group = table.info.group;
            for block in table.blocks.iter_mut().filter(|block| !block.is_empty()) {
                let Some(rank) = block.rank else { continue };
                let from = before.first_index(group, rank);
                let to = after.first_index(group, rank);
                note_relocation(&mut self.relocations, table.info, block, from, to);
            }
        }
    }

    /// Takes back a spawn as if it had never happened. Its handle must not have been given out.
    pub fn unspawn(&mut self, table: usize, slot: usize) {
        let table = &mut self.tables[table];
        self.budgets[usize::from(table.is_simulated())].live -= 1;
        table.live -= 1;
        let mut lanes = Plane::EMPTY;
        lanes.set(slot, true);
        table.vacate(slot / BLOCK_SLOTS, &lanes, &mut self.arenas);
    }

    /// Despawns the living entity at `at`. Its room in the budget is free at once.
    #[inline(always)]
    pub fn despawn(&mut self, at: Location) {
        let table = &mut self.tables[at.table];
        self.budgets[usize::from(table.is_simulated())].live -= 1;
        table.bury(at.slot);
    }

    /// Frees the tombstones at the end of `tick`.
    pub fn reap(&mut self, tick: u64) {
        debug_assert_eq!(
            self.budgets[1].live,
            self.simulated_tables()
                .map(|(_, table)| table.live)
                .sum::<usize>(),
            "local entities take none of the simulation's room"
        );
        for table in self.tables.iter_mut().filter(|table| table.tombstones > 0) {
            table.reap(&mut self.arenas);
            // The next tick alone would not give a new generation.
            if table.generation_floor > tick {
                table.advance_generation(tick);
            }
        }
    }

    /// Gives a block whose flags have been restored a place in its arena, or takes that away.
    pub fn settle_block(&mut self, table: usize, at: usize) {
        self.tables[table].reopen_from(at);
        self.tables[table].release_if_empty(at, &mut self.arenas);
        if !self.tables[table].blocks[at].is_empty() {
            self.open_block(table, at);
        }
    }

    /// Sets the counts of a table whose flags have been restored.
    pub fn set_counts(&mut self, table: usize, live: usize, tombstones: usize) {
        let table = &mut self.tables[table];
        let budget = &mut self.budgets[usize::from(table.is_simulated())];
        budget.live = budget.live - table.live + live;
        (table.live, table.tombstones) = (live, tombstones);
    }

    /// The index of an occupied slot.
    pub fn index_of(&self, at: Location) -> Option<EntityCacheIndex> {
        let rank = self.block(at).rank?;
        let first = self.arenas.extent.first_index(self.info(at).group, rank);
        Some(EntityCacheIndex(first + at.lane()))
    }
}

/// Gives notice that a block's first index has changed, if it has.
pub(super) fn note_relocation(
    notices: &mut Vec<Relocation>,
    info: &EntityInfo,
    block: &mut Block,
    from: usize,
    to: usize,
) {
    if from == to {
        return;
    }
    block.relocate();
    notices.extend(block.state.alive.lanes().map(|lane| {
        let (id, generation) = block.identity(lane);
        Relocation {
            entity: EntityId::new(info.key, id, generation),
            from: EntityCacheIndex(from + lane),
            to: EntityCacheIndex(to + lane),
        }
    }));
}
