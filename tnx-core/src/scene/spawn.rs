//! Carries out a plan. Every entity is spawned before any link is written, so names may point forward.

use super::Scene;
use super::draft::Draft;
use super::grid::Grid;
use super::plan::Plan;
use crate::storage::BLOCK_SLOTS;
use crate::{Context, EntityId, Result, Rng};

impl Plan {
    pub fn spawn(self, name: &str, context: &mut Context) -> Result<Scene> {
        let entities = self.spawn_entities(context)?;
        self.link_entities(&entities, context)?;
        self.share(&entities, context);
        Ok(Scene::new(name, self.roster, entities))
    }

    fn spawn_entities(&self, context: &mut Context) -> Result<Vec<EntityId>> {
        let (mut entities, mut words) = (Vec::with_capacity(self.roster.len()), Vec::new());
        // Counted by type, so that an entry for a local type changes no simulated entity's draws.
        let mut earlier = vec![0; context.registry.entities.len()];
        for entry in &self.entries {
            let template = &entry.template;
            let rng = Rng::new(self.seed).fork(template.info.key);
            for cell in entry.grid.cells(rng.fork(earlier[template.table])) {
                template.draft.write(&cell, &mut words);
                entry.grid.place(&cell, &mut words);
                let (store, tick) = (&mut context.store, context.tick);
                entities.push(store.spawn_words(template.table, &words, tick, template.active)?);
            }
            earlier[template.table] += 1;
        }
        Ok(entities)
    }

    /// The column and value of each word of a draft's links.
    fn linked_words(&self, draft: &Draft, entities: &[EntityId]) -> Vec<(usize, u32)> {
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
                let at = context.locate_any(*entity)?;
                for &(column, word) in &words {
                    (context.block_mut(at)).write_word(column, at.1 % BLOCK_SLOTS, word);
                }
            }
        }
        Ok(())
    }

    /// A scene gives a starting value, so it holds at once, whatever the type's delay.
    fn share(&self, entities: &[EntityId], context: &mut Context) {
        for (at, draft) in &self.shared {
            let rng = Rng::new(self.seed).fork(context.registry.shared[*at].0.key);
            let value = &mut context.shared.values[*at];
            for cell in Grid::SINGLE.cells(rng) {
                draft.write(&cell, &mut value.words);
            }
            for (column, word) in self.linked_words(draft, entities) {
                value.words[column] = word;
            }
            value.used = true;
        }
    }
}
