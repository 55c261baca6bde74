//! Spawns and despawns, from between steps, from constructs and from commands.

use super::Context;
use crate::history::Call;
use crate::schema::{AccessPhase, encode_field};
use crate::storage::MAX_CAPACITY;
use crate::{Entity, EntityId, Handle, Result};

impl Context {
    /// Spawns an entity. It is Alive at once, and Active from the next tick.
    ///
    /// # Errors
    ///
    /// If the world is full. In a tick, a local entity that does not fit is instead a fault, and is
    /// gone when the tick ends, so that local room cannot steer the simulation.
    #[inline]
    pub fn spawn<E: Entity>(&mut self, entity: E) -> Result<Handle<E>> {
        self.spawn_typed(&entity, true)
    }

    /// Spawns an entity that stays only Alive, neither swept nor drawn, until
    /// [`set_flags`](Self::set_flags) makes it Active.
    ///
    /// # Errors
    ///
    /// If the world is full.
    pub fn spawn_inactive<E: Entity>(&mut self, entity: E) -> Result<Handle<E>> {
        self.spawn_typed(&entity, false)
    }

    /// Whether a spawn needs no more than the lowest free slot.
    #[inline(always)]
    fn spawns_plainly(&self) -> bool {
        self.history.is_none() && !self.runs_on_every_peer()
    }

    #[inline(always)]
    fn spawn_typed<E: Entity>(&mut self, entity: &E, enabled: bool) -> Result<Handle<E>> {
        self.check_may("spawning", E::INFO)?;
        if self.spawns_plainly() {
            let handle = self.store.spawn(entity, self.tick, enabled)?;
            return Ok(self.numbered(handle));
        }
        let mut words = std::mem::take(&mut self.encoded);
        words.clear();
        encode_field(entity, &mut words);
        let spawned = self.spawn_by_call(E::slot().index(), &words, enabled);
        self.encoded = words;
        spawned.map(|entity| Handle::new(entity.id, entity.generation))
    }

    #[inline(always)]
    fn numbered<E: Entity>(&mut self, mut handle: Handle<E>) -> Handle<E> {
        if E::TIER.is_simulated() {
            handle.generation = self.number_entity(E::slot().index(), handle.id, handle.generation);
        }
        handle
    }

    /// Spawns an entity of any type from its words, for the running construct or between steps.
    pub(crate) fn spawn_by_call(
        &mut self,
        table: usize,
        words: &[u32],
        enabled: bool,
    ) -> Result<EntityId> {
        let mut entity = self.spawn_words(table, words, enabled)?;
        if !self.store.tables[table].is_simulated() {
            return Ok(entity);
        }
        entity.generation = self.number_entity(table, entity.id, entity.generation);
        self.keep_call(|_| Call::Spawn {
            entity,
            enabled,
            words: words.into(),
        });
        Ok(entity)
    }

    /// The same for a scene, which no correction repeats.
    pub(crate) fn spawn_words(
        &mut self,
        table: usize,
        words: &[u32],
        enabled: bool,
    ) -> Result<EntityId> {
        match self.store.tables[table].is_simulated() {
            true => self.spawn_for(self.constructs.running_name(), table, words, enabled),
            false => self.spawn_local(table, words, enabled),
        }
    }

    /// Spawns for `spawner`, which is any number that names an entity or a construct.
    pub(crate) fn spawn_for(
        &mut self,
        spawner: u64,
        table: usize,
        words: &[u32],
        enabled: bool,
    ) -> Result<EntityId> {
        let is_simulated = self.store.tables[table].is_simulated();
        let entity = match is_simulated && self.access == AccessPhase::Tick {
            true => (self.store).spawn_in_tick(spawner, table, words, self.tick, enabled)?,
            false => self.store.spawn_words(table, words, self.tick, enabled)?,
        };
        if is_simulated && self.history.is_some() {
            self.touch_spawned((table, entity.id as usize));
        }
        Ok(entity)
    }

    /// Spawns all of `entities`, and returns their handles in order.
    ///
    /// # Errors
    ///
    /// If they do not all fit, in which case none is spawned.
    pub fn spawn_batch<E: Entity>(
        &mut self,
        entities: impl IntoIterator<Item = E>,
    ) -> Result<Vec<Handle<E>>> {
        self.check_may("spawning", E::INFO)?;
        // By reference: an unoptimised build would copy an array at each step below.
        let entities = &mut entities.into_iter();
        if !self.sees(E::INFO) {
            let entities = entities.take(MAX_CAPACITY);
            return entities
                .map(|entity| self.spawn_typed(&entity, true))
                .collect();
        }
        self.store.check_room(E::INFO, entities.size_hint().0)?;
        if !self.spawns_plainly() {
            // These spawns cannot be taken back, so they are counted first.
            let entities: Vec<E> = entities.take(self.store.room(E::INFO) + 1).collect();
            self.store.check_room(E::INFO, entities.len())?;
            return entities
                .iter()
                .map(|entity| self.spawn_typed(entity, true))
                .collect();
        }
        let mut handles = Vec::with_capacity(entities.size_hint().0);
        for entity in entities {
            match self.store.spawn(&entity, self.tick, true) {
                Ok(handle) => handles.push(handle),
                Err(full) => {
                    for handle in handles {
                        self.store.unspawn(E::slot().index(), handle.id as usize);
                    }
                    return Err(full);
                }
            }
        }
        for handle in &mut handles {
            *handle = self.numbered(*handle);
        }
        Ok(handles)
    }

    /// Despawns an entity. Its handle is stale at once, and its slot is a tombstone until the end
    /// of the tick.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline]
    pub fn despawn(&mut self, entity: impl Into<EntityId>) -> Result<()> {
        let (table, slot) = self.locate_any(entity.into())?;
        self.check_may("despawning", self.store.tables[table].info)?;
        self.despawn_at((table, slot));
        Ok(())
    }

    /// Despawns every entity of a type.
    ///
    /// # Errors
    ///
    /// In Scalar Update, if the type is simulated.
    pub fn despawn_all<E: Entity>(&mut self) -> Result<()> {
        self.check_may("despawning", E::INFO)?;
        let table = E::slot().index();
        let mut slots: Vec<usize> = self.store.tables[table].slots().collect();
        if !self.should_change_all(table) {
            // Every run must lose the entities that it can see.
            slots.retain(|slot| self.contains(self.store.tables[table].entity_at(*slot)));
        }
        (slots.into_iter()).for_each(|slot| self.despawn_at((table, slot)));
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn despawn_at(&mut self, (table, slot): (usize, usize)) {
        if self.history.is_some() && self.store.tables[table].is_simulated() {
            self.touch((table, slot));
            self.keep_call(|this| Call::Despawn(this.store.tables[table].entity_at(slot)));
        }
        self.store.despawn(table, slot);
    }
}
