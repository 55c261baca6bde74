//! The handles and ids that a replay has given to what calls spawned and created, where they differ.
//!
//! Such a name is a slot and then a generation that nothing else has, so it is found in the words
//! of any value without knowing that value's type.

use std::collections::BTreeMap;

use crate::EntityId;
use crate::sim::construct::ConstructKey;

#[derive(Default)]
pub(crate) struct Renames(BTreeMap<[u32; 2], [u32; 2]>);

impl Renames {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add(&mut self, old: [u32; 2], new: [u32; 2]) {
        if old != new {
            self.0.insert(old, new);
        }
    }

    /// Makes `entity` the one that has been spawned for it.
    pub fn add_entity(&mut self, entity: &mut EntityId, new: EntityId) {
        self.add([entity.id, entity.generation], [new.id, new.generation]);
        *entity = new;
    }

    pub fn add_construct(&mut self, construct: &mut ConstructKey, new: ConstructKey) {
        self.add(construct.id(), new.id());
        *construct = new;
    }

    pub fn of(&self, name: [u32; 2]) -> [u32; 2] {
        self.0.get(&name).copied().unwrap_or(name)
    }

    /// Renames `entity` in place, and returns it.
    pub fn entity(&self, entity: &mut EntityId) -> EntityId {
        [entity.id, entity.generation] = self.of([entity.id, entity.generation]);
        *entity
    }

    pub fn construct(&self, construct: &mut ConstructKey) -> ConstructKey {
        *construct = ConstructKey::from_id(construct.kind, self.of(construct.id()));
        *construct
    }

    /// Renames all that a value holds.
    pub fn words<'a>(&self, words: &'a mut [u32]) -> &'a [u32] {
        for at in (1..words.len()).take_while(|_| !self.is_empty()) {
            [words[at - 1], words[at]] = self.of([words[at - 1], words[at]]);
        }
        words
    }
}
