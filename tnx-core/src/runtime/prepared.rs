//! Access by handle that finds a table and asks history once, for many calls. Nothing can change
//! either answer while the `Context` is borrowed.

use std::hint::cold_path;
use std::marker::PhantomData;

use super::{AsHandle, Context};
use crate::history::History;
use crate::schema::{AccessPhase, BLOCK_SLOTS};
use crate::storage::{Block, Location};
use crate::{Entity, Error, Result};

/// Reads many entities of one type by handle. [`Context::reader`] makes one.
pub struct EntityReader<'a, E> {
    context: &'a Context,
    /// Empty unless the table is direct. What is not found here is left to `context`.
    blocks: &'a [Block],
    access: AccessPhase,
    entity: PhantomData<fn() -> E>,
}

/// Reads and writes many entities of one type by handle. [`Context::writer`] makes one.
pub struct EntityWriter<'a, E> {
    way: Way<'a>,
    access: AccessPhase,
    entity: PhantomData<fn() -> E>,
}

enum Way<'a> {
    /// A direct table, and if its writes must be listed, where and under which tick.
    Direct(&'a mut [Block], Option<(&'a mut History, u64)>),
    Plain(&'a mut Context),
}

impl Context {
    /// Prepares to read many `E`s: its `get` gives what [`get`](Self::get) does, in less time.
    #[inline(always)]
    pub fn reader<E: Entity>(&self) -> EntityReader<'_, E> {
        EntityReader {
            context: self,
            blocks: match self.is_direct::<E>() {
                true => &self.entities.store.table::<E>().blocks,
                false => &[],
            },
            access: self.access(),
            entity: PhantomData,
        }
    }

    /// Prepares to read and write many `E`s: its `get` and `update` do what [`get`](Self::get) and
    /// [`update`](Self::update) do, in less time.
    #[inline(always)]
    pub fn writer<E: Entity>(&mut self) -> EntityWriter<'_, E> {
        let access = self.access();
        let way = if self.is_direct::<E>() && !self.keeps_calls() {
            let is_watched = History::watches(E::INFO, &self.clock);
            let history = self.history.as_deref_mut().filter(|_| is_watched);
            let table = &mut self.entities.store.tables[E::slot().index()];
            Way::Direct(&mut table.blocks, history.zip(Some(self.clock.tick)))
        } else {
            Way::Plain(self)
        };
        EntityWriter {
            way,
            access,
            entity: PhantomData,
        }
    }

    /// Whether each `E` is visible, and has its words in the slot that is its id.
    #[inline(always)]
    fn is_direct<E: Entity>(&self) -> bool {
        self.sees(E::INFO)
            && self.entities.store.table::<E>().moved.is_empty()
            && !self.is_partial(E::slot().index())
    }
}

impl<E: Entity> EntityReader<'_, E> {
    /// A copy of an entity, or `None` if the handle is stale. See [`Context::get`].
    #[inline(always)]
    pub fn get(&self, handle: impl AsHandle<Entity = E>) -> Option<E> {
        read(self.blocks, handle, self.access).or_else(
            #[inline(always)]
            || {
                cold_path();
                self.context.get(handle)
            },
        )
    }
}

impl<E: Entity> EntityWriter<'_, E> {
    /// A copy of an entity, or `None` if the handle is stale. See [`Context::get`].
    #[inline(always)]
    pub fn get(&self, handle: impl AsHandle<Entity = E>) -> Option<E> {
        match &self.way {
            Way::Direct(blocks, _) => read(blocks, handle, self.access),
            Way::Plain(context) => context.get(handle),
        }
    }

    /// Changes an entity through a copy, of which the fields that differ are written back.
    ///
    /// # Errors
    ///
    /// As [`Context::update`].
    #[inline(always)]
    pub fn update<R>(
        &mut self,
        handle: impl AsHandle<Entity = E>,
        change: impl FnOnce(&mut E) -> R,
    ) -> Result<R> {
        let handle = handle.as_handle();
        // Both ways share one call of `change`, which is then inlined whatever its size.
        let (block, slot) = match &mut self.way {
            Way::Direct(blocks, history) => {
                let slot = handle.id as usize;
                let block = blocks.get_mut(slot / BLOCK_SLOTS);
                let Some(block) = block.filter(|block| block.holds(slot, handle.generation)) else {
                    cold_path();
                    return Err(Error::Stale(handle.into()));
                };
                if let Some((history, tick)) = history {
                    cold_path();
                    history.list_touch(Location::new(E::slot().index(), slot), *tick);
                }
                (block, slot)
            }
            Way::Plain(context) => {
                cold_path();
                let at = context.entities.locate(handle)?;
                (context.block_mut(at), at.slot)
            }
        };
        block.update(slot, self.access, change)
    }
}

#[inline(always)]
fn read<H: AsHandle>(blocks: &[Block], handle: H, access: AccessPhase) -> Option<H::Entity> {
    let handle = handle.as_handle();
    let slot = handle.id as usize;
    let block = blocks.get(slot / BLOCK_SLOTS)?;
    let entity = block.read(H::Entity::INFO, 0, slot, access);
    block.holds(slot, handle.generation).then_some(entity)
}
