//! One component across entity types, and the set of entities that have changed.
//! A tick sees no local entity and no local component through any of these.

use super::Context;
use crate::schema::{AccessPhase, BLOCK_SLOTS, EntityInfo, Rule};
use crate::storage::{Location, Plane};
use crate::{Component, Entity, EntityId, Error, Field, Handle, Result};

/// Which of a table's living entities to list.
#[derive(Clone, Copy)]
enum Among {
    All,
    Changed,
}

/// Where a type keeps a component.
#[derive(Clone, Copy)]
struct Columns {
    first: usize,
    /// Whether the first only says if the component is there.
    is_optional: bool,
}

impl Columns {
    fn value(self) -> usize {
        self.first + usize::from(self.is_optional)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a `{0}` cannot gain or lose a `{1}`: give it a field of type `Option<{1}>`")]
struct NotOptional(&'static str, &'static str);

impl Context {
    /// Each living entity that has a `C`, with a copy of that: by the name of the entity's type,
    /// then in iteration order. A tick sees no local entity or component.
    pub fn query<C: Component>(&self) -> impl Iterator<Item = (EntityId, C)> {
        self.components(Among::All)
    }

    /// Calls `change` on each `C` that may be written now, in the order of [`query`](Self::query),
    /// and writes back the fields that differ. It passes over Static data, and in Scalar Update
    /// over simulation state.
    pub fn query_mut<C: Component>(&mut self, mut change: impl FnMut(EntityId, &mut C)) {
        for table in 0..self.entities.store.tables.len() {
            let info = self.entities.store.tables[table].info;
            let column = self.visible_column::<C>(info);
            let Some(column) = column.filter(|it| info.rule(it.first, self.access()) == Rule::Open)
            else {
                continue;
            };
            self.touch_all(table);
            for block in 0..self.entities.store.tables[table].blocks.len() {
                for lane in self.lanes(table, block, Among::All).lanes() {
                    let at = Location::new(table, block * BLOCK_SLOTS + lane);
                    if !self.carries(at, column) {
                        continue;
                    }
                    let entity = self.entities.store.entity_at(at);
                    let written = self.change_at(at, column.value(), |value| change(entity, value));
                    debug_assert!(written.is_ok(), "a component's columns share one rule");
                }
            }
        }
    }

    /// A copy of an entity's `C`, or `None` if it is stale or has none. In a tick, a local entity
    /// or component is also `None`.
    pub fn component<C: Component>(&self, entity: impl Into<EntityId>) -> Option<C> {
        let at = self.entities.locate_any(entity.into()).ok()?;
        let info = self.entities.store.info(at);
        let column = self
            .visible_column::<C>(info)
            .filter(|it| self.carries(at, *it))?;
        Some(self.read_at(at, info, column.value(), self.access()))
    }

    /// Changes an entity's `C` through a copy, of which the fields that differ are written back.
    ///
    /// # Errors
    ///
    /// If [`component`](Self::component) would give `None`, or `change` changes what is read-only
    /// now. Nothing is written then.
    pub fn update_component<C: Component, R>(
        &mut self,
        entity: impl Into<EntityId>,
        change: impl FnOnce(&mut C) -> R,
    ) -> Result<R> {
        let at = self.entities.locate_any(entity.into())?;
        let info = self.entities.store.info(at);
        let column = self.visible_column::<C>(info);
        if let Some(column) = column.filter(|it| self.carries(at, *it)) {
            return self.change_at(at, column.value(), change);
        }
        Err(match info.has::<C>() && column.is_none() {
            true => Error::NotAllowed(format!(
                "the `{}` of a `{}` is local: change it in Scalar Update",
                C::NAME,
                info.name
            )),
            false => Error::no_component::<C>(info),
        })
    }

    /// Puts a component on an entity whose type has an `Option` of it, and gives the one that it replaces.
    ///
    /// # Errors
    ///
    /// If the handle is stale, the type has no such `Option`, or that is read-only now.
    pub fn insert<C: Component>(
        &mut self,
        entity: impl Into<EntityId>,
        component: C,
    ) -> Result<Option<C>> {
        self.replace_optional(entity.into(), Some(component))
    }

    /// Takes a component off an entity, and gives it if it was there.
    ///
    /// # Errors
    ///
    /// As [`insert`](Self::insert).
    pub fn remove<C: Component>(&mut self, entity: impl Into<EntityId>) -> Result<Option<C>> {
        self.replace_optional(entity.into(), None)
    }

    fn replace_optional<C: Component>(
        &mut self,
        entity: EntityId,
        new: Option<C>,
    ) -> Result<Option<C>> {
        let at = self.entities.locate_any(entity)?;
        let info = self.entities.store.info(at);
        let Some((column, _)) = info.part(C::KEY).filter(|(_, part)| part.optional) else {
            return Err(Error::other(NotOptional(info.name, C::NAME)));
        };
        self.change_at(at, column, |old| std::mem::replace(old, new))
    }

    /// The living entities of type `E` that have been spawned, or whose fields or flags have
    /// changed, since the latest tick started. In a tick, a local type has none.
    pub fn changed<E: Entity>(&self) -> impl Iterator<Item = Handle<E>> {
        let table = self.sees(E::INFO).then(|| E::slot().index());
        let places = table.into_iter();
        let places = places.flat_map(|table| self.places(table, Among::Changed));
        places.filter_map(|at| self.entities.store.entity_at(at).typed())
    }

    /// [`query`](Self::query), among the entities that have [`changed`](Self::changed) in any of
    /// their components.
    pub fn query_changed<C: Component>(&self) -> impl Iterator<Item = (EntityId, C)> {
        self.components(Among::Changed)
    }

    fn components<C: Component>(&self, among: Among) -> impl Iterator<Item = (EntityId, C)> {
        let tables = self.env.registry.entities.iter().enumerate();
        let tables =
            tables.filter_map(|(at, info)| Some((at, *info, self.visible_column::<C>(info)?)));
        tables.flat_map(move |(table, info, column)| {
            let places = self.places(table, among);
            places
                .filter(move |at| self.carries(*at, column))
                .map(move |at| {
                    // What is visible is readable, and this phase spares a test of each column.
                    let value = self.read_at(at, info, column.value(), AccessPhase::Between);
                    (self.entities.store.entity_at(at), value)
                })
        })
    }

    /// Where a type keeps `C`, if it can have one that the phase does not hide.
    fn visible_column<C: Component>(&self, info: &EntityInfo) -> Option<Columns> {
        let hidden = C::LOCAL && self.access() == AccessPhase::Tick;
        let (first, part) = info.part(C::KEY).filter(|_| self.sees(info) && !hidden)?;
        Some(Columns {
            first,
            is_optional: part.optional,
        })
    }

    #[inline]
    fn carries(&self, at: Location, columns: Columns) -> bool {
        let info = self.entities.store.info(at);
        !columns.is_optional || self.read_at(at, info, columns.first, AccessPhase::Between)
    }

    #[inline]
    pub(super) fn change_at<C: Field, R>(
        &mut self,
        at: Location,
        column: usize,
        change: impl FnOnce(&mut C) -> R,
    ) -> Result<R> {
        let info = self.entities.store.info(at);
        let access = self.access();
        let old: C = self.read_at(at, info, column, access);
        let mut new = old;
        let result = change(&mut new);
        self.block_mut(at)
            .write(info, column, at.slot, access, (old, new))?;
        Ok(result)
    }

    fn places(&self, table: usize, among: Among) -> impl Iterator<Item = Location> {
        self.touch_reading_all(table);
        (0..self.entities.store.tables[table].blocks.len()).flat_map(move |block| {
            let lanes = self.lanes(table, block, among).lanes();
            lanes.map(move |lane| Location::new(table, block * BLOCK_SLOTS + lane))
        })
    }

    /// The one read of a whole block's flags. In a tick, the changed set holds nothing local: its
    /// start clears what Scalar Update has written.
    fn lanes(&self, table: usize, block: usize, among: Among) -> Plane {
        let first = block * BLOCK_SLOTS;
        let block = &self.entities.store.tables[table].blocks[block];
        match among {
            Among::Changed if self.is_partial(table) => {
                let alive = block.state.alive;
                let mut changed = Plane::EMPTY;
                alive.lanes().for_each(|lane| {
                    changed.set(lane, self.has_changed(Location::new(table, first + lane)))
                });
                changed
            }
            Among::All => block.state.alive,
            Among::Changed => {
                Plane::from_fn(|at| block.state.alive.0[at] & block.dirty.this_tick.0[at])
            }
        }
    }
}
