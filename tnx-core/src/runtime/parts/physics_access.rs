//! What a back end may do to a world. Replays run its tables whole, so in a step it reads and
//! writes them directly.

use crate::schema::{AccessPhase, Component, Field};
use crate::storage::{BLOCK_SLOTS, Block, Plane, Watcher};
use crate::{Context, EntityId, Error, Event, Pool, Result, Transform};

/// An entity's table and slot.
pub type Place = (usize, usize);

/// A world, during its physics step.
pub struct Access<'a>(pub(crate) &'a mut Context);

impl Access<'_> {
    /// The running tick.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }

    /// The workers.
    pub fn pool(&self) -> &Pool {
        &self.0.pool
    }

    /// A tick before which no replay starts, or `None` without history.
    pub fn earliest_replay(&self) -> Option<u64> {
        Some(
            self.0
                .history
                .as_ref()?
                .first_keyframe()
                .unwrap_or(self.0.tick),
        )
    }

    /// Whether a table's entities may be in other slots than their ids.
    pub fn may_move(&self, table: usize) -> bool {
        !self.0.deterministic || !self.0.store.tables[table].moved.is_empty()
    }

    /// How many slots a table has. Defragmenting frees blocks, and their change marks with them.
    pub fn slots(&self, table: usize) -> usize {
        self.0.store.tables[table].blocks.len() * BLOCK_SLOTS
    }

    /// Lists the slots that may have changed since [`settle`](Self::settle), or with `all` every one
    /// that is in use.
    pub fn changed_slots(&self, table: usize, all: bool, slots: &mut Vec<usize>) {
        let table = &self.0.store.tables[table];
        for (at, block) in table.blocks.iter().enumerate() {
            let mut lanes = block.dirty.since_physics;
            lanes.add(&block.dirty.this_tick);
            if all {
                lanes = block.state.enabled;
            } else if !lanes.any() || !take_marks(block, table.info.words) {
                continue;
            }
            slots.extend(lanes.lanes().map(|lane| at * BLOCK_SLOTS + lane));
        }
    }

    /// Declares that the back end knows all of a table as it is now.
    pub fn settle(&mut self, table: usize) {
        let table = &mut self.0.store.tables[table];
        for block in &mut table.blocks {
            block.dirty.since_physics = Plane::EMPTY;
            if block.touched {
                take_marks(block, table.info.words);
            }
        }
    }

    /// The entity in a slot, if that is Active or about to be.
    pub fn active_at(&self, at: Place) -> Option<EntityId> {
        let is_active = self.0.block(at).state.enabled.get(at.1);
        is_active.then(|| self.0.store.tables[at.0].entity_at(at.1))
    }

    /// Where a living entity is.
    pub fn locate(&self, entity: EntityId) -> Option<Place> {
        self.0.locate_any(entity).ok()
    }

    /// The value that starts at `column`.
    #[inline]
    pub fn read<T: Field>(&self, at: Place, column: usize) -> T {
        let block = self.0.block(at);
        T::from_words(column, &mut |column| block.word(column, at.1 % BLOCK_SLOTS))
    }

    /// Writes the value that starts at `column`, marking only what that changes.
    #[inline]
    pub fn write<T: Field>(&mut self, at: Place, column: usize, value: &T) {
        let block = self.block_mut(at);
        value.to_words(column, &mut |column, word| {
            block.write_word(column, at.1 % BLOCK_SLOTS, word)
        });
    }

    /// The `Transform` of an entity of any type.
    pub fn transform(&self, entity: EntityId) -> Option<Transform> {
        read_component(self.0, entity).ok()
    }

    /// Every simulated entity that may have a parent.
    pub fn attached(&self) -> impl Iterator<Item = EntityId> {
        (self.0.attachments.simulated.iter()).map(|(link, _)| link.child)
    }

    /// An entity's living parent, and its offset in that one's frame.
    pub fn parent(&self, child: EntityId) -> Option<(EntityId, Transform)> {
        let link = self.0.attachments.simulated.get(child);
        link.filter(|(parent, _)| self.0.contains(*parent))
    }

    /// The events that [`BackendInfo::request`](super::BackendInfo::request) names, of each tick since the last step.
    pub fn requests<T: Event>(&self) -> impl Iterator<Item = T> + use<T> {
        self.0.events_of_step()
    }

    /// Sets or clears `Flags::ASLEEP`.
    pub fn set_asleep(&mut self, at: Place, is_asleep: bool) {
        let (block, lane) = (self.block_mut(at), at.1 % BLOCK_SLOTS);
        if block.state.asleep.get(lane) != is_asleep {
            block.state.asleep.set(lane, is_asleep);
            block.reshape(lane / 64, 1 << (lane % 64));
        }
    }

    /// Emits an event, after the constructs' so far.
    pub fn emit(&mut self, event: impl Event) {
        self.0.emit(event);
    }

    /// Reports a fault of this tick.
    pub fn report(&mut self, fault: String) {
        self.0.faults.report(self.0.tick, Error::Invalid(fault));
    }

    fn block_mut(&mut self, (table, slot): Place) -> &mut Block {
        &mut self.0.store.tables[table].blocks[slot / BLOCK_SLOTS]
    }
}

/// Whether anything in a block has been written since the last call.
fn take_marks(block: &Block, columns: usize) -> bool {
    (0..columns).fold(block.take_reshaped(Watcher::Physics), |any, column| {
        any | block.take_changed(column, Watcher::Physics)
    })
}

fn find<C: Component>(context: &Context, entity: EntityId) -> Result<(Place, usize)> {
    let at = context.locate_any(entity)?;
    let column = context.store.tables[at.0].info.column_of::<C>();
    let name = C::NAME.trim_start_matches("tnx::");
    let lacks = || Error::Invalid(format!("{entity:?} has no `{name}`"));
    Ok((at, column.ok_or_else(lacks)?))
}

/// One component of an entity of any type.
pub fn read_component<C: Component>(context: &Context, entity: EntityId) -> Result<C> {
    let (at, column) = find::<C>(context, entity)?;
    let info = context.store.tables[at.0].info;
    Ok(context.read_at(at, info, column, AccessPhase::Between))
}

/// Changes one component of an entity of any type, under the rules of [`Context::update`].
pub fn update_component<C: Component>(
    context: &mut Context,
    entity: EntityId,
    change: impl FnOnce(&mut C),
) -> Result<()> {
    let (at, column) = find::<C>(context, entity)?;
    let (info, access) = (context.store.tables[at.0].info, context.access);
    let block = context.block_mut(at);
    let old: C = block.read(info, column, at.1, access);
    let mut new = old;
    change(&mut new);
    block.write(info, column, at.1, access, (old, new))
}

/// Emits an event for a later step to read. `action` says what it is for.
///
/// # Errors
///
/// In Scalar Update.
pub fn request(context: &mut Context, action: &str, event: impl Event) -> Result<()> {
    context.check_may_simulate(|| action.to_owned())?;
    context.emit(event);
    Ok(())
}

/// Whether the caller is part of a tick's simulation, which must see nothing local.
pub fn runs_on_every_peer(context: &Context) -> bool {
    context.runs_on_every_peer()
}

/// Whether a tick is running.
pub fn is_in_tick(context: &Context) -> bool {
    context.access == AccessPhase::Tick
}
