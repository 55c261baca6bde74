//! Carries out a plan. Every entity is spawned before any link is written, so names may point forward.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Draft;
use super::grid::Grid;
use super::plan::{Binding, Entry, Plan};
use crate::runtime::parts::Anchor;
use crate::schema::AccessPhase;
use crate::sim::construct::ConstructKey;
use crate::storage::Location;
use crate::{Context, EntityId, Result, Rng, Transform};

impl Plan {
    fn is_local(&self, entry: usize) -> bool {
        !self.entries[entry].template.info.tier.is_simulated()
    }

    /// The places of the simulated entities that local ones name or are attached to.
    pub fn named_by_local(&self) -> BTreeSet<usize> {
        let local = (0..self.entries.len()).filter(|entry| self.is_local(*entry));
        let links = local.flat_map(|entry| self.entries[entry].template.draft.links());
        let attached = self
            .attachments
            .iter()
            .filter(|link| self.is_local(link.entry));
        (links.map(|(_, link)| self.targets[link].entity))
            .chain(attached.map(|link| link.parent))
            .filter(|place| !self.is_local(self.roster.entry_of(*place)))
            .collect()
    }

    /// Spawns it for its local entities alone, which get the `anchors` as their handles.
    pub fn spawn_scenery(mut self, anchors: &[Anchor], context: &mut Context) -> Result<()> {
        let mut entities = self.spawn_entities(context)?;
        for &[place, id, generation] in anchors {
            if let Some(entity) = entities.get_mut(place as usize).filter(|_| generation != 0)
                && let Ok(Location { table, slot }) = context.entities.locate_any(*entity)
                && context.entities.store.tables[table].is_simulated()
            {
                context.entities.store.tables[table].set_identity(slot, id, generation);
                (entity.id, entity.generation) = (id, generation);
            }
        }
        (self.attachments).retain(|link| !self.roster.info(link.entry).tier.is_simulated());
        self.link_entities(&entities, context)?;
        self.attach(&entities, context)
    }

    pub fn spawn(&self, context: &mut Context) -> Result<(Vec<EntityId>, Vec<ConstructKey>)> {
        let entities = self.spawn_entities(context)?;
        self.link_entities(&entities, context)?;
        self.share(&entities, context);
        self.attach(&entities, context)?;
        let constructs = self.create_constructs(0..self.constructs.len(), &entities, context)?;
        Ok((entities, constructs))
    }

    /// The entity that a view is bound to.
    pub fn bound(&self, binding: Binding, entities: &[EntityId]) -> EntityId {
        match binding {
            Binding::Own(entity) => entities[entity],
            Binding::Named(link) => entities[self.targets[link].entity],
        }
    }

    /// A child's `Transform` in the scene is its offset from its parent.
    fn attach(&self, entities: &[EntityId], context: &mut Context) -> Result<()> {
        for link in &self.attachments {
            let info = self.roster.info(link.entry);
            let Some(column) = info.column_of::<Transform>() else {
                continue;
            };
            for child in &entities[self.roster.span(link.entry)] {
                let at = context.entities.locate_any(*child)?;
                let block = context.entities.store.block(at);
                let offset = block.read(info, column, at.slot, AccessPhase::Between);
                context.attach(*child, entities[link.parent], offset)?;
            }
        }
        Ok(())
    }

    /// All of them exist before the first `post_initialize` runs, so that they can find each other.
    pub fn create_constructs(
        &self,
        numbers: impl Iterator<Item = usize>,
        entities: &[EntityId],
        context: &mut Context,
    ) -> Result<Vec<ConstructKey>> {
        let mut added = Vec::with_capacity(self.constructs.len());
        for (kind, bindings) in numbers.map(|number| &self.constructs[number]) {
            let constructs = &mut context.sim.constructs;
            let key = constructs.add_blank(*kind, context.clock.tick)?;
            let mut bound = bindings
                .iter()
                .map(|binding| self.bound(*binding, entities));
            constructs.visit_views(key, &mut |view| {
                view.entity = bound.next().unwrap_or_default();
            });
            added.push(key);
        }
        context.start_constructs(&added, false);
        Ok(added)
    }

    fn spawn_entities(&self, context: &mut Context) -> Result<Vec<EntityId>> {
        let mut entities = Vec::with_capacity(self.roster.len());
        let mut words = Vec::new();
        for (entry, rng) in self.seeded_entries() {
            let template = &entry.template;
            for cell in entry.grid.cells(rng) {
                template.draft.write(&cell, &mut words);
                entry.grid.place(&cell, &mut words);
                entities.push(context.spawn_words(template.table, &words, template.active)?);
            }
        }
        Ok(entities)
    }

    /// Each entry, and the stream of its draws.
    pub fn seeded_entries(&self) -> impl Iterator<Item = (&Entry, Rng)> {
        // Counted by type, so that an entry for a local type changes no simulated entity's draws.
        let mut earlier = BTreeMap::new();
        self.entries.iter().map(move |entry| {
            let key = entry.template.info.key;
            let count = earlier.entry(key).or_insert(0);
            *count += 1;
            (entry, entry.stream(self.seed, *count - 1))
        })
    }

    /// The column and value of each word of a draft's links.
    pub fn linked_words(&self, draft: &Draft, entities: &[EntityId]) -> Vec<(usize, u32)> {
        let words = draft.links().flat_map(|(column, link)| {
            let target = self.targets[link];
            let entity = entities[target.entity];
            let words = [entity.key, entity.id, entity.generation].into_iter();
            (column..).zip(words.skip(usize::from(!target.with_type)))
        });
        words.collect()
    }

    fn link_entities(&self, entities: &[EntityId], context: &mut Context) -> Result<()> {
        for (number, entry) in self.entries.iter().enumerate() {
            let words = self.linked_words(&entry.template.draft, entities);
            if words.is_empty() {
                continue;
            }
            for entity in &entities[self.roster.span(number)] {
                let at = context.entities.locate_any(*entity)?;
                for &(column, word) in &words {
                    (context.block_mut(at)).write_word(column, at.lane(), word);
                }
            }
        }
        Ok(())
    }

    /// A scene gives a starting value, so it holds at once, whatever the type's delay.
    fn share(&self, entities: &[EntityId], context: &mut Context) {
        for (at, draft) in &self.shared {
            let key = context.env.registry.shared[*at].0.key;
            let value = &mut context.sim.shared.values[*at];
            value.words = self.shared_words(key, draft, entities);
            value.used = true;
        }
    }

    pub fn shared_words(&self, key: u32, draft: &Draft, entities: &[EntityId]) -> Vec<u32> {
        let mut words = Vec::new();
        draft.write(
            &Grid::SINGLE.cell(0, Rng::new(self.seed).fork(key)),
            &mut words,
        );
        for (column, word) in self.linked_words(draft, entities) {
            words[column] = word;
        }
        words
    }
}
