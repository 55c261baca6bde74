//! Spawns and despawns, from between steps, from constructs and from commands.

use super::Context;
use crate::history::Call;
use crate::schema::{AccessPhase, encode_field};
use crate::storage::{Location, MAX_CAPACITY};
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
            let store = &mut self.entities.store;
            let handle = store.spawn(entity, self.clock.tick, enabled)?;
            return Ok(self.numbered(handle));
        }
        let mut words = std::mem::take(&mut self.local.encoded);
        words.clear();
        encode_field(entity, &mut words);
        let spawned = self.spawn_by_call(E::slot().index(), &words, enabled);
        self.local.encoded = words;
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
    pub(super) fn spawn_by_call(
        &mut self,
        table: usize,
        words: &[u32],
        enabled: bool,
    ) -> Result<EntityId> {
        let mut entity = self.spawn_words(table, words, enabled)?;
        if !self.entities.store.tables[table].is_simulated() {
            return Ok(entity);
        }
        entity.generation = self.number_entity(table, entity.id, entity.generation);
        self.keep_call(|| Call::Spawn {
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
        match self.entities.store.tables[table].is_simulated() {
            true => self.spawn_for(self.sim.constructs.running_name(), table, words, enabled),
            false => self.spawn_local(table, words, enabled),
        }
    }

    /// Spawns for `spawner`, which is any number that names an entity or a construct.
    pub(super) fn spawn_for(
        &mut self,
        spawner: u64,
        table: usize,
        words: &[u32],
        enabled: bool,
    ) -> Result<EntityId> {
        let store = &mut self.entities.store;
        let is_simulated = store.tables[table].is_simulated();
        let entity = match is_simulated && self.clock.access == AccessPhase::Tick {
            true => store.spawn_in_tick(spawner, table, words, self.clock.tick, enabled)?,
            false => store.spawn_words(table, words, self.clock.tick, enabled)?,
        };
        if let Some(history) = self.history.as_mut().filter(|_| is_simulated) {
            let at = Location::new(table, entity.id as usize);
            history.touch_spawned(at, store, self.clock.tick);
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
        self.entities
            .store
            .check_room(E::INFO, entities.size_hint().0)?;
        if !self.spawns_plainly() {
            // These spawns cannot be taken back, so they are counted first.
            let entities: Vec<E> = entities
                .take(self.entities.store.room(E::INFO) + 1)
                .collect();
            self.entities.store.check_room(E::INFO, entities.len())?;
            return entities
                .iter()
                .map(|entity| self.spawn_typed(entity, true))
                .collect();
        }
        let mut handles = Vec::with_capacity(entities.size_hint().0);
        for entity in entities {
            match self.entities.store.spawn(&entity, self.clock.tick, true) {
                Ok(handle) => handles.push(handle),
                Err(full) => {
                    for handle in handles {
                        self.entities
                            .store
                            .unspawn(E::slot().index(), handle.id as usize);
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
        let at = self.entities.locate_any(entity.into())?;
        self.check_may("despawning", self.entities.store.info(at))?;
        self.despawn_at(at);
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
        let mut slots: Vec<usize> = self.entities.store.tables[table].slots().collect();
        if !self.should_change_all(table) {
            // Every run must lose the entities that it can see.
            slots.retain(|slot| self.contains(self.entities.store.tables[table].entity_at(*slot)));
        }
        (slots.into_iter()).for_each(|slot| self.despawn_at(Location::new(table, slot)));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn despawn_at(&mut self, at: Location) {
        if self.history.is_some() && self.entities.store.tables[at.table].is_simulated() {
            self.touch(at);
            let entity = self.entities.store.entity_at(at);
            self.keep_call(|| Call::Despawn(entity));
        }
        self.entities.store.despawn(at);
    }

    /// Whether a correction could come before a call that is made now. History does not enter into
    /// it, so that worlds with and without give the same handles.
    #[inline]
    pub(super) fn numbers_calls(&self) -> bool {
        self.clock.tick > 0
            && self.clock.access == AccessPhase::Between
            && !self.runs_on_every_peer()
    }

    /// Gives a simulated entity that a call has just spawned its generation.
    #[inline]
    fn number_entity(&mut self, table: usize, slot: u32, generation: u32) -> u32 {
        if !self.numbers_calls() {
            return generation;
        }
        let generation = self.sim.serials.next_entity(generation);
        self.entities.store.tables[table].set_identity(slot as usize, slot, generation);
        generation
    }
}
