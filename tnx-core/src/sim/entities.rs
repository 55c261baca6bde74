//! A world's entities, and how a handle finds one.

use super::LocalEntities;
use super::spatial::Spatial;
use crate::storage::{Location, Store};
use crate::{Entity, EntityId, Error, Handle, Result};

pub(crate) struct Entities {
    pub store: Store,
    pub spatial: Spatial,
    pub local: LocalEntities,
}

impl Entities {
    /// The table and slot of a living entity.
    #[inline(always)]
    pub fn locate<E: Entity>(&self, handle: Handle<E>) -> Result<Location> {
        // An atomic load is never merged with another, so the table's number is read once.
        let table = E::slot().index();
        match self.store.tables[table].slot_of(handle.id, handle.generation) {
            Some(slot)
                if E::TIER.is_simulated() || !self.local.hides(handle.id, handle.generation) =>
            {
                Ok(Location::new(table, slot))
            }
            _ => Err(Error::Stale(handle.into())),
        }
    }

    #[inline]
    pub fn locate_any(&self, entity: EntityId) -> Result<Location> {
        let found = self.table_of(entity).and_then(|table| {
            let slot = self.store.tables[table].slot_of(entity.id, entity.generation)?;
            Some(Location::new(table, slot))
        });
        found.ok_or(Error::Stale(entity))
    }

    /// The table of an entity's type, unless the entity is local and hidden.
    #[inline]
    fn table_of(&self, entity: EntityId) -> Option<usize> {
        let table = self.store.table_by_key(entity.key)?;
        let is_local = !self.store.tables[table].is_simulated();
        (!is_local || !self.local.hides(entity.id, entity.generation)).then_some(table)
    }

    /// The table and slot of an entity that is alive or a tombstone.
    pub fn locate_remains(&self, entity: EntityId) -> Option<Location> {
        let table = self.table_of(entity)?;
        let slot = self.store.tables[table].slot_of_remains(entity.id, entity.generation)?;
        Some(Location::new(table, slot))
    }
}
