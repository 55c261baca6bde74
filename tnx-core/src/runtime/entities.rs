//! Entities, as code outside their own hooks reaches them. Every such access passes history's
//! barrier, in `read_at` or `block_mut`, or where `prepared` begins many.

use super::Context;
use crate::history::Call;
use crate::lanes::Mask;
use crate::schema::{AccessPhase, Cursor, EntityInfo, Field};
use crate::storage::{Block, Location, run_kernel};
use crate::{
    Component, Entity, EntityId, Error, FieldProxy, Flags, Handle, Kernel, Result, Transform, Vec3,
};

/// Something that names an entity of a known type.
pub trait AsHandle: Copy {
    /// The entity's type.
    type Entity: Entity;
    /// Its handle.
    fn as_handle(self) -> Handle<Self::Entity>;
}

impl<E: Entity> AsHandle for Handle<E> {
    type Entity = E;

    #[inline(always)]
    fn as_handle(self) -> Self {
        self
    }
}

impl Context {
    /// The value that starts at `column` of a living entity.
    #[inline(always)]
    pub(super) fn read_at<T: Field>(
        &self,
        at: Location,
        info: &EntityInfo,
        column: usize,
        access: AccessPhase,
    ) -> T {
        // Found before the branch, this merges with the caller's own look-up of the block.
        let own = self.entities.store.block(at);
        match self.elsewhere(at) {
            None => own.read(info, column, at.slot, access),
            Some((block, lane)) => block.read(info, column, lane, access),
        }
    }

    /// Where a living entity is, and the first column of its `C`.
    pub(super) fn locate_component<C: Component>(&self, id: EntityId) -> Result<(Location, usize)> {
        let at = self.entities.locate_any(id)?;
        let info = self.entities.store.info(at);
        let lacks = || Error::no_component::<C>(info);
        Ok((at, info.column_of::<C>().ok_or_else(lacks)?))
    }

    /// Whether a slot has changed since the start of the latest tick.
    #[inline]
    pub(super) fn has_changed(&self, at: Location) -> bool {
        match self.elsewhere(at) {
            None => self.entities.store.block(at).dirty.this_tick.get(at.slot),
            Some((block, lane)) => block.dirty.this_tick.get(lane),
        }
    }

    /// A slot's block, for writing that slot alone.
    #[inline(always)]
    pub(crate) fn block_mut(&mut self, at: Location) -> &mut Block {
        self.touch(at);
        self.entities.store.block_mut(at)
    }

    /// Fails if the phase forbids doing `verb` to an entity of this type.
    #[inline(always)]
    pub(super) fn check_may(&self, verb: &str, info: &EntityInfo) -> Result<()> {
        if !info.tier.is_simulated() {
            return Ok(());
        }
        self.check_may_simulate(|| format!("{verb} a `{}`", info.name))
    }

    /// Whether an entity is alive. In a tick, the handle of a local entity is stale unless that tick
    /// spawned it.
    #[inline]
    pub fn contains(&self, entity: impl Into<EntityId>) -> bool {
        self.entities.locate_any(entity.into()).is_ok()
    }

    /// A copy of an entity, or `None` if the handle is stale. Only the fields that you go on to use
    /// are loaded. In a tick, its local components read as zeros.
    #[inline(always)]
    pub fn get<H: AsHandle>(&self, handle: H) -> Option<H::Entity> {
        let at = self.entities.locate(handle.as_handle()).ok()?;
        Some(self.read_at(at, H::Entity::INFO, 0, self.access()))
    }

    /// Changes an entity through a copy, of which the fields that differ are written back.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or `change` changes a component that is read-only now. Nothing is
    /// written then.
    #[inline(always)]
    pub fn update<H: AsHandle, R>(
        &mut self,
        handle: H,
        change: impl FnOnce(&mut H::Entity) -> R,
    ) -> Result<R> {
        let at = self.entities.locate(handle.as_handle())?;
        let access = self.access();
        self.block_mut(at).update(at.slot, access, change)
    }

    /// The scalar proxy of an entity: `ctx.proxy(mote)?.transform.position.y += fx!(1)`.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline(always)]
    pub fn proxy<H: AsHandle>(&mut self, handle: H) -> Result<FieldProxy<'_, H::Entity>> {
        let at = self.entities.locate(handle.as_handle())?;
        let access = self.access();
        Ok(Cursor::new(
            self.block_mut(at),
            H::Entity::INFO,
            access,
            at.slot,
            Mask::all(),
        )
        .field(0))
    }

    /// Runs a hand-written kernel on every Active entity of type `E`.
    pub fn sweep<E: Entity>(&mut self, kernel: &impl Kernel<E>) {
        if !self.should_change_all(E::slot().index()) {
            return;
        }
        let access = self.access();
        let simd = self.env.mode.simd;
        self.touch_all(E::slot().index());
        let table = &mut self.entities.store.tables[E::slot().index()];
        (self.env.pool.if_worth(table.live)).for_each_mut(&mut table.blocks, |_, block| {
            run_kernel(kernel, block, access, simd)
        });
    }

    /// Moves an entity so that it appears at `position` without sliding there on screen.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the entity has no `Transform` that may be written.
    pub fn teleport(&mut self, entity: impl Into<EntityId>, position: Vec3) -> Result<()> {
        let (at, column) = self.locate_component::<Transform>(entity.into())?;
        self.change_at(at, column, |it: &mut Transform| it.position = position)?;
        let block = self.entities.store.block_mut(at);
        block.dirty.teleported.set(at.slot, true);
        Ok(())
    }

    /// How many entities of type `E` are alive. In a tick, a local type has none.
    #[inline]
    pub fn count<E: Entity>(&self) -> usize {
        if self.sees(E::INFO) {
            self.entities.store.table::<E>().live
        } else {
            0
        }
    }

    /// The handle and a copy of each living `E`, in iteration order, which is by slot. In a tick,
    /// a local type has none.
    pub fn iter<E: Entity>(&self) -> impl Iterator<Item = (Handle<E>, E)> {
        let table = E::slot().index();
        self.touch_reading_all(table);
        let is_seen = self.sees(E::INFO);
        let slots = self.entities.store.tables[table]
            .slots()
            .take_while(move |_| is_seen);
        slots.map(move |slot| {
            let at = Location::new(table, slot);
            let (id, generation) = self.entities.store.block(at).identity(at.lane());
            (
                Handle::new(id, generation),
                self.read_at(at, E::INFO, 0, self.access()),
            )
        })
    }

    /// The flags of an entity that is alive or a tombstone. A tick sees neither `DIRTY` nor
    /// `SCALAR_SKIP`, which differ between peers.
    pub fn flags(&self, entity: impl Into<EntityId>) -> Option<Flags> {
        let at = self.entities.locate_remains(entity.into())?;
        let changed = if self.has_changed(at) {
            Flags::DIRTIED_FRAME
        } else {
            Flags::NONE
        };
        let flags = self.entities.store.block(at).flags(at.slot) & !Flags::DIRTIED_FRAME | changed;
        Some(if self.access() == AccessPhase::Tick {
            flags & !Flags::LOCAL
        } else {
            flags
        })
    }

    /// Sets or clears any of `ACTIVE` and the three skip flags, with effect from the next sweep.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or `flags` holds another flag.
    pub fn set_flags(&mut self, entity: impl Into<EntityId>, flags: Flags, on: bool) -> Result<()> {
        if !Flags::SETTABLE.contains(flags) {
            let others = flags & !Flags::SETTABLE;
            let settable = Flags::SETTABLE;
            return Err(Error::Invalid(format!(
                "tnx keeps {others:?} itself: a game may set {settable:?}"
            )));
        }
        let at = self.entities.locate_any(entity.into())?;
        if flags & !Flags::LOCAL != Flags::NONE {
            self.check_may("changing the flags of", self.entities.store.info(at))?;
        }
        self.write_flags(at, flags, on);
        Ok(())
    }

    pub(super) fn write_flags(&mut self, at: Location, flags: Flags, on: bool) {
        let table = &self.entities.store.tables[at.table];
        let simulated = flags & !Flags::LOCAL;
        if table.is_simulated() {
            let entity = table.entity_at(at.slot);
            self.keep_call(|| Call::SetFlags {
                entity,
                flags: simulated,
                on,
            });
        }
        let block = self.block_mut(at);
        let lane = at.lane();
        if flags.contains(Flags::SCALAR_SKIP) {
            block.scalar_skip.set(lane, on);
        }
        let old = block.state.word(lane);
        let bits = simulated.bits();
        let new = if on { old | bits } else { old & !bits };
        if new != old {
            block.state.set_word(lane, new);
            block.reshape(lane / 64, 1 << (lane % 64));
            // It was not drawn while it was inactive, so there is nothing to slide from.
            block.dirty.teleported.0[lane / 64] |=
                u64::from(flags.contains(Flags::ACTIVE)) << (lane % 64);
        }
    }
}
