//! Finds an entity's body. It is no part of the state: it catches up with whichever it is asked about.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tnx::EntityId;

use crate::state::BodyStore;

#[derive(Default)]
pub(crate) struct Directory {
    store: BodyStore,
    indices: BTreeMap<EntityId, u32>,
}

impl Directory {
    pub fn follow(&mut self, store: &BodyStore) -> &Self {
        let mut arrived = Vec::new();
        let mut has_changed = false;
        self.store.compare(store, |index, bodies| {
            let [old, new] = bodies.map(|body| Some(body?.entity));
            has_changed = true;
            if old != new {
                old.and_then(|entity| self.indices.remove(&entity));
                arrived.extend(new.map(|entity| (entity, index)));
            }
        });
        if has_changed {
            self.indices.extend(arrived);
            self.store = store.clone();
        }
        self
    }

    pub fn index_of(&self, entity: EntityId) -> Option<u32> {
        self.indices.get(&entity).copied()
    }

    pub fn entities(&self, range: RangeInclusive<EntityId>) -> impl Iterator<Item = EntityId> {
        self.indices.range(range).map(|(entity, _)| *entity)
    }
}
