//! Entities by number, as words, and the blocks that hold them.

use super::Mirror;
use crate::schema::{AccessPhase, BLOCK_SLOTS, EntityInfo, Rule, Shape};
use crate::{EntityId, Error, Result};

/// One block of an arena. Each mask has a bit for each of its slots.
#[derive(Clone, Debug)]
pub struct BlockView {
    /// The place of its type in [`Mirror::entity_types`].
    pub kind: usize,
    /// The `EntityCacheIndex` of its first slot.
    pub first: usize,
    /// The slots that hold an entity.
    pub alive: [u64; BLOCK_SLOTS / 64],
    /// The slots that have changed since the last published frame.
    pub dirty: [u64; BLOCK_SLOTS / 64],
}

impl Mirror<'_> {
    /// Each entity type by name, and how many of it are alive.
    pub fn entity_types(&self) -> Vec<(&'static EntityInfo, usize)> {
        let tables = self.0.entities.store.tables.iter();
        tables.map(|table| (table.info, table.live)).collect()
    }

    /// The living entities of a type in iteration order, from number `skip` on. It passes over
    /// whole blocks at a time.
    pub fn entities(&self, kind: usize, mut skip: usize) -> impl Iterator<Item = EntityId> {
        let table = &self.0.entities.store.tables[kind];
        let blocks = table.blocks.iter().enumerate();
        blocks.flat_map(move |(at, block)| {
            let alive = block.state.alive;
            let count: u32 = alive.0.iter().map(|word| word.count_ones()).sum();
            let skipped = skip.min(count as usize);
            skip -= skipped;
            let lanes = (skipped < count as usize).then(|| alive.lanes().skip(skipped));
            (lanes.into_iter().flatten()).map(move |lane| table.entity_at(at * BLOCK_SLOTS + lane))
        })
    }

    /// The type and the words of a living entity.
    pub fn entity(&self, entity: EntityId) -> Option<(&'static EntityInfo, Vec<u32>)> {
        let at = self.0.entities.locate_any(entity).ok()?;
        let info = self.0.entities.store.info(at);
        let mut words = vec![0; info.words];
        let block = self.0.entities.store.block(at);
        block.read_words(at.lane(), &mut words);
        Some((info, words))
    }

    /// Writes the words that differ. The caller keeps each value valid for its shape.
    ///
    /// # Errors
    /// If the entity is gone, or a word that differs is Static. Nothing is written then.
    pub fn set_entity(&mut self, entity: EntityId, words: &[u32]) -> Result<()> {
        let (info, old) = self.entity(entity).ok_or(Error::Stale(entity))?;
        let changes = || {
            (0..)
                .zip(words.iter().zip(&old))
                .filter(|(_, (a, b))| a != b)
        };
        for (column, _) in changes() {
            match info.rule(column, AccessPhase::Between) {
                Rule::Open => {}
                rule => return Err(Error::read_only(info, column, rule)),
            }
        }
        let at = self.0.entities.locate_any(entity)?;
        let block = self.0.block_mut(at);
        changes().for_each(|(column, (new, _))| block.write_word(column, at.lane(), *new));
        Ok(())
    }

    /// The entity that a handle's words name, if `shape` is a handle's.
    pub fn target(&self, shape: &Shape, words: &[u32]) -> Option<EntityId> {
        let (key, id, generation) = match (shape, words) {
            (Shape::EntityId, &[key, id, generation]) => (key, id, generation),
            (Shape::Handle { target, .. }, &[id, generation]) => {
                let mut types = self.0.env.registry.entities.iter();
                (types.find(|info| info.name == *target)?.key, id, generation)
            }
            _ => return None,
        };
        Some(EntityId::new(key, id, generation))
    }

    /// Every block that has a place in an arena, by index.
    pub fn blocks(&self) -> Vec<BlockView> {
        let store = &self.0.entities.store;
        let mut blocks = Vec::new();
        for (kind, table) in store.tables.iter().enumerate() {
            blocks.extend(table.blocks.iter().filter_map(|block| {
                Some(BlockView {
                    kind,
                    first: (store.arenas.extent).first_index(table.info.group, block.rank?),
                    alive: block.state.alive.0,
                    dirty: block.dirty.unpublished.0,
                })
            }));
        }
        blocks.sort_unstable_by_key(|block| block.first);
        blocks
    }
}
