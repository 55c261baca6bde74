//! One construct, reached by number instead of by type, and running no hook.

use super::pool::ConstructPool;
use super::{ConstructKey, Constructs};
use crate::EntityId;
use crate::schema::{FieldVisitor, Reader};
use crate::sim::Item;

impl Constructs {
    /// The pool of a construct that exists.
    pub fn holder(&mut self, key: ConstructKey) -> Option<&mut ConstructPool> {
        Some(&mut self.pools[key.kind]).filter(|pool| pool.holds(key))
    }

    /// Says whether decoding keeps the constructs that it removes, for [`Self::reinstate_removed`].
    pub fn keep_removed(&mut self, keep: bool) {
        self.removed = keep.then(Vec::new);
    }

    /// Gives each removed construct that exists again its local fields back.
    pub fn reinstate_removed(&mut self, rename: impl Fn(ConstructKey) -> ConstructKey) {
        for (key, construct) in self.removed.take().unwrap_or_default() {
            let key = rename(key);
            if let Some(pool) = self.holder(key) {
                pool.values.any_mut().reinstate(key.slot, construct);
            }
        }
    }

    /// The entities of a construct's views.
    pub fn viewed(&mut self, key: ConstructKey) -> Vec<EntityId> {
        let mut entities = Vec::new();
        if let Some(pool) = self.holder(key) {
            pool.values
                .any_mut()
                .visit_views(key.slot, &mut |view| entities.push(view.entity));
        }
        entities
    }

    /// Frees a construct's slot, for a later one with another generation.
    pub fn discard(&mut self, key: ConstructKey, tick: u64) -> Option<()> {
        let pool = self.holder(key)?;
        pool.free(key.slot);
        pool.generation_floor = pool.generation_floor.max(tick) + 1;
        Some(())
    }

    /// The words of each field that is simulation state. A construct that is gone has none.
    pub fn fields(&self, key: ConstructKey) -> Vec<Vec<u32>> {
        let mut fields = Vec::new();
        let pool = &self.pools[key.kind];
        if pool.holds(key) {
            pool.values
                .any()
                .describe(key.slot, &mut |_, words, _| fields.push(words.to_vec()));
        }
        fields
    }

    /// The living constructs of a type.
    pub fn keys(&self, kind: usize) -> impl Iterator<Item = ConstructKey> {
        (self.pools[kind].living())
            .map(move |(slot, generation)| ConstructKey::new(kind, slot, generation))
    }

    /// Gives each field that is simulation state, and then the views' entities by their paths.
    pub fn describe(
        &mut self,
        key: ConstructKey,
        visit: FieldVisitor<'_>,
    ) -> Option<Vec<(String, EntityId)>> {
        let values = self.holder(key)?.values.any_mut();
        let mut views = Vec::new();
        values.describe(key.slot, visit);
        values.visit_views(key.slot, &mut |view| {
            views.push((view.path.to_string(), view.entity))
        });
        Some(views)
    }

    /// Every field of every construct that is simulation state, for a report.
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for (pool, type_name) in self.pools.iter().map(|pool| (pool, pool.info.name)) {
            for (slot, generation) in pool.living() {
                let mut add = |field: String, words: &[u32], text| {
                    items.push(Item {
                        type_name,
                        owner: format!("{type_name}#{slot}v{generation}"),
                        field,
                        words: words.to_vec(),
                        text,
                    });
                };
                add("existence".to_owned(), &[], "alive".to_owned());
                pool.values.any().describe(slot, &mut |path, words, value| {
                    add(
                        path.to_string(),
                        words,
                        value.map_or_else(|| format!("{words:x?}"), |value| format!("{value:?}")),
                    );
                });
            }
        }
        items
    }

    /// Sets some fields, by their place in [`Self::fields`].
    pub fn set_fields(&mut self, key: ConstructKey, changes: &[(usize, Vec<u32>)]) -> Option<()> {
        let mut fields = self.fields(key);
        let values = self.holder(key)?.values.any_mut();
        for (at, words) in changes {
            fields[*at].clone_from(words);
        }
        values.decode(key.slot, &mut Reader::new(&fields.concat()))
    }

    /// The first construct of a kind.
    pub fn first(&self, kind: usize) -> Option<ConstructKey> {
        self.keys(kind).next()
    }

    /// Every construct, in the order in which their hooks run.
    pub fn all(&self) -> Vec<ConstructKey> {
        (0..self.pools.len())
            .flat_map(|kind| self.keys(kind))
            .collect()
    }
}
