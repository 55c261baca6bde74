//! What an editor does to a world that it only shows, and to the one that plays its scene.

use std::path::Path;

use super::Mirror;
use crate::lanes::Lane;
use crate::sim::flow::Transition;
use crate::storage::Table;
use crate::world::levels::{Loads, like};
use crate::world::scene::{Prepared, StandIn};
use crate::{Component, Context, EntityId, Flags, Result, World};

impl Mirror<'_> {
    /// An empty world with this one's room, seed and threads.
    ///
    /// # Errors
    /// If there is no memory for it.
    pub fn blank(&self) -> Result<World> {
        let mut context = Context::new(&like(self.0, self.0.sim.seed))?;
        context.env.pool = self.0.env.pool.clone();
        Ok(World::new(context))
    }

    /// How many more local entities fit, and how many more simulated ones.
    pub fn room(&self) -> [usize; 2] {
        (self.0.entities.store.budgets).map(|budget| budget.capacity - budget.live)
    }

    /// Spawns a [`Piece`](super::Piece)'s entity.
    ///
    /// # Errors
    /// If the world is full.
    ///
    /// # Panics
    /// If there is no such type, or the words are not as many as it has.
    pub fn spawn(&mut self, kind: usize, words: &[u32], is_active: bool) -> Result<EntityId> {
        assert_eq!(words.len(), self.0.entities.store.tables[kind].info.words);
        self.0.context.spawn_words(kind, words, is_active)
    }

    /// Writes all of an entity, Static fields too, so the world must keep no history.
    pub fn overwrite(&mut self, entity: EntityId, words: &[u32], is_active: bool) {
        debug_assert!(self.0.history.is_none());
        if let Ok(at) = self.0.entities.locate_any(entity) {
            let columns = 0..self.0.entities.store.info(at).words;
            let block = self.0.block_mut(at);
            (columns.zip(words))
                .for_each(|(column, word)| block.write_word(column, at.lane(), *word));
            let _ = self.0.set_flags(entity, Flags::ACTIVE, is_active);
        }
    }

    /// As [`overwrite`](Self::overwrite), for one component, if the entity has it.
    pub fn overwrite_component<C: Component + Lane>(&mut self, entity: EntityId, value: C) {
        if let Ok(at) = self.0.entities.locate_any(entity)
            && let Some(column) = self.0.entities.store.info(at).column_of::<C>()
        {
            let block = self.0.block_mut(at);
            value.to_words(column, &mut |column, word| {
                block.write_word(column, at.lane(), word)
            });
        }
    }

    /// Frees the slots of despawned entities and makes new ones Active, as the turn of a tick does.
    pub fn settle(&mut self) {
        let tick = self.0.tick();
        let store = &mut self.0.context.entities.store;
        store.reap(tick);
        store.tables.iter_mut().for_each(Table::begin_tick);
    }

    /// Reads a scene and drops it, after which [`StandIn::is_read`] says whether it is, or places, the edited one.
    pub fn try_scene(&self, path: &Path, text: Option<&str>) {
        let text = text.map(|text| Prepared::text_for(text).into_owned());
        if let Ok(text) = text.map_or_else(|| Prepared::text_of(path), Ok) {
            let _ = Prepared::read(&path.display().to_string(), &text, self.0, || ());
        }
    }

    /// The names of the constructs that are the flow's states, which only a travel may create.
    pub fn states(&self) -> Vec<&'static str> {
        self.0.local.flow.declared().map(|it| it.name).collect()
    }

    /// The first level that is, or places, the [`StandIn`], unless that has been read already.
    pub fn level_of_stand_in(&self) -> Option<String> {
        let flow = &self.0.manager.declared;
        let has_levels = (self.0.local.flow.declared()).any(|it| it.requires.level.is_some());
        let mut names = flow.levels.iter().map(|(name, _)| name);
        let holds_it = |name: &&String| {
            let _ = Loads::default().take(self.0, flow, name, self.0.sim.seed);
            StandIn::is_read()
        };
        (has_levels && !StandIn::is_read()).then(|| names.find(holds_it).cloned())?
    }

    /// Travels to a level at once, in the state that names it, or else in the last that names any.
    ///
    /// # Errors
    /// If the travel fails.
    pub fn enter_level(&mut self, level: &str) -> Result<()> {
        let states = || self.0.local.flow.declared();
        let own = states().find(|state| state.requires.level == Some(level));
        let state = own.or(states().rfind(|state| state.requires.level.is_some()));
        let transition = Transition {
            level: Some(level.to_owned()),
            ..Transition::to(state.map_or("", |state| state.name))
        };
        self.0.pass_now(&transition, None)
    }
}
