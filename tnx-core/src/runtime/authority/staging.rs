//! What the authority's hooks, and an admin's code between steps, can stage.

use std::marker::PhantomData;

use super::values::simulated_columns;
use crate::lanes::Lane;
use crate::runtime::parts::{Cell, Change};
use crate::schema::{AccessPhase, EntityInfo, Rule, field_words};
use crate::{
    AsHandle, Construct, ConstructId, Context, Entity, EntityId, Error, Event, Handle, Result,
    TICK_RATE,
};

/// The most bytes of changes that can wait for a record.
const MAX_WAITING: usize = 16 << 20;

/// The world as only its authority has it. It dereferences to a [`Context`] that can only be read,
/// local data included. Its own calls stage changes, which every peer commits in the same order as
/// a later tick starts.
///
/// A construct's `authority_update` hook gets one, and
/// [`World::authority`](crate::World::authority) gives one between steps.
#[derive(derive_more::Deref)]
#[deref(forward)]
pub struct Authority<'a>(&'a mut Context);

/// Stands for an entity that has been staged, until [`Authority::spawned`] has its handle.
#[derive_where::derive_where(Clone, Copy)]
#[derive(derive_more::Debug)]
#[debug(bound(E: Entity))]
#[debug("staged {} {}", E::NAME, self.0)]
pub struct StagedSpawn<E>(u64, PhantomData<fn() -> E>);

/// What the `authority_update` hook gets.
pub fn authority_of(ctx: &mut Context) -> Authority<'_> {
    Authority(ctx)
}

fn check_simulated(verb: &str, info: &EntityInfo) -> Result<()> {
    if info.tier.is_simulated() {
        return Ok(());
    }
    Err(Error::NotAllowed(format!(
        "a record cannot {verb} a `{}`, which is local to each peer: stage an event for each to act on",
        info.name
    )))
}

impl Authority<'_> {
    fn stage(&mut self, name: &str, change: Change<'_>, written: Vec<(Cell, u32)>) -> Result<()> {
        let since = self.0.coming_tick();
        if self.0.ingress.outbox.unsent_bytes() >= MAX_WAITING {
            let what = format!("a `{name}` among the bytes that wait for records");
            return Err(Error::overflow(
                what,
                MAX_WAITING,
                "continue in a later tick",
            ));
        }
        self.0.ingress.outbox.push(&name, change, written, since)
    }

    /// Stages a spawn. The entity gets [`Flags::REPLICATED`](crate::Flags::REPLICATED), and its
    /// local components start from their defaults. If the world is full by then, that is a fault.
    ///
    /// # Errors
    ///
    /// If the type is local, or 16 MiB of changes are waiting.
    pub fn spawn<E: Entity>(&mut self, entity: E) -> Result<StagedSpawn<E>> {
        check_simulated("spawn", E::INFO)?;
        let row = field_words(&entity);
        let key = E::KEY;
        let ticket = self.0.ingress.outbox.next_ticket;
        let words: Vec<u32> = simulated_columns(E::INFO).map(|at| row[at]).collect();
        let words = &words;
        self.stage(E::NAME, Change::Spawn { key, ticket, words }, Vec::new())?;
        self.0.ingress.outbox.next_ticket += 1;
        Ok(StagedSpawn(ticket, PhantomData))
    }

    /// The handle of a staged entity, once that is committed. The latest 65,536 are remembered.
    pub fn spawned<E: Entity>(&self, spawn: StagedSpawn<E>) -> Option<Handle<E>> {
        self.0.ingress.outbox.spawned.get(&spawn.0)?.typed()
    }

    /// Stages the fields that `change` changes, in a copy of the entity that has the writes staged
    /// so far. If the entity is gone by the commit, nothing happens.
    ///
    /// # Errors
    ///
    /// If the handle is stale, the type is local, `change` changes a Static or local component, or
    /// 16 MiB of changes are waiting. Nothing is staged then.
    pub fn update<H: AsHandle, R>(
        &mut self,
        handle: H,
        change: impl FnOnce(&mut H::Entity) -> R,
    ) -> Result<R> {
        let info = H::Entity::INFO;
        let entity = EntityId::from(handle.as_handle());
        check_simulated("write", info)?;
        let mut old = field_words(&self.0.get(handle).ok_or(Error::Stale(entity))?);
        self.0.ingress.outbox.write_ahead(entity, &mut old);
        let mut copy = H::Entity::from_words(0, &mut |at| old[at]);
        let result = change(&mut copy);
        self.stage_difference(entity, info, &old, &field_words(&copy))?;
        Ok(result)
    }

    fn stage_difference(
        &mut self,
        entity: EntityId,
        info: &EntityInfo,
        old: &[u32],
        new: &[u32],
    ) -> Result<()> {
        let mut values = Vec::new();
        let mut written = Vec::new();
        info.shape.each_whole_value(0, &mut |columns, _| {
            if old[columns.clone()] != new[columns.clone()] {
                values.push(columns.start as u32);
                values.extend(&new[columns.clone()]);
                written.extend(columns.map(|column| ((entity, column), new[column])));
            }
        });
        for ((_, column), _) in &written {
            match info.rule(*column, AccessPhase::Tick) {
                Rule::Open => {}
                rule => return Err(Error::read_only(info, *column, rule)),
            }
        }
        if written.is_empty() {
            return Ok(());
        }
        let values = &values;
        self.stage(info.name, Change::Write { entity, values }, written)
    }

    /// Stages a despawn. In the tick that commits it, the tombstone has
    /// [`Flags::NET_CONFIRMED_DEAD`](crate::Flags::NET_CONFIRMED_DEAD).
    ///
    /// # Errors
    ///
    /// If the handle is stale, the type is local, or 16 MiB of changes are waiting.
    pub fn despawn(&mut self, entity: impl Into<EntityId>) -> Result<()> {
        let entity = entity.into();
        let entities = &self.0.entities;
        let info = entities.store.info(entities.locate_any(entity)?);
        check_simulated("despawn", info)?;
        self.stage(info.name, Change::Despawn(entity), Vec::new())
    }

    /// Stages an event, which the tick that commits it emits.
    ///
    /// # Errors
    ///
    /// If 16 MiB of changes are waiting.
    pub fn emit<T: Event>(&mut self, event: T) -> Result<()> {
        let key = T::KEY;
        let words = &field_words(&event);
        self.stage(T::NAME, Change::Emit { key, words }, Vec::new())
    }

    /// Runs `message` on a construct, to call the setters of its `SyncVar`s and `SyncList`s or to
    /// change its `#[local]` fields.
    ///
    /// # Errors
    ///
    /// If the id is stale, that construct is running, or `message` changes any other field, which
    /// is then undone.
    pub fn call<C: Construct, R>(
        &mut self,
        id: ConstructId<C>,
        message: impl FnOnce(&mut C) -> R,
    ) -> Result<R> {
        self.0.call_to_stage(id, message)
    }

    /// Captures only every `ticks`, kept within 1 to 512: by default 1. A `SyncVar` that is set
    /// many times in between travels once.
    pub fn capture_every(&mut self, ticks: u64) {
        self.0.ingress.outbox.pause = ticks.clamp(1, TICK_RATE.into()) - 1;
    }
}
