//! The constructs of one type, behind a pointer that does not name it. Getting the type back costs
//! one comparison, where `dyn Any` would cost a virtual call for each construct.

#![allow(unsafe_code)]

use std::any::{Any, TypeId};

use super::LocalFields;
use crate::schema::{FieldVisitor, LocalVisitor, Reader, ViewSlot};
use crate::sim::synced::{SyncedReader, SyncedVisitor};

/// What can be done with constructs without knowing their type. Each takes a slot.
pub(crate) trait Values: Send {
    /// Puts a blank construct in the slot.
    fn insert_blank(&mut self, slot: usize);
    fn remove(&mut self, slot: usize) -> Option<Box<dyn Any + Send>>;
    /// Gives `earlier` the simulation state of the construct in the slot, and puts it there instead.
    fn reinstate(&mut self, slot: usize, earlier: Box<dyn Any + Send>) -> Option<()>;
    fn swap_locals(&mut self, slot: usize, others: &mut LocalFields);
    fn visit_locals(&mut self, slot: usize, visit: LocalVisitor<'_>);
    fn encode(&self, slot: usize, words: &mut Vec<u32>);
    fn decode(&mut self, slot: usize, reader: &mut Reader<'_>) -> Option<()>;
    fn visit_views(&mut self, slot: usize, visit: &mut dyn FnMut(&mut ViewSlot<'_>));
    fn describe(&self, slot: usize, visit: FieldVisitor<'_>);
    fn visit_synced(&mut self, slot: usize, visit: SyncedVisitor<'_>);
    fn read_synced(&self, slot: usize, visit: SyncedReader<'_>);
}

/// A slot is `None` while it is free, and while its construct is running. The box makes taking it
/// out of the pool the move of one pointer.
pub(crate) type Slots<C> = Vec<Option<Box<C>>>;

pub(crate) fn insert<C>(slots: &mut Slots<C>, slot: usize, construct: C) {
    if slots.len() <= slot {
        slots.resize_with(slot + 1, || None);
    }
    slots[slot] = Some(Box::new(construct));
}

pub(crate) struct Erased {
    /// The `C` of the `Slots<C>` that `values` is. Neither changes after `new`.
    construct: TypeId,
    values: Box<dyn Values>,
}

impl Erased {
    pub fn new<C: 'static>() -> Self
    where
        Slots<C>: Values,
    {
        Self {
            construct: TypeId::of::<C>(),
            values: Box::new(Slots::<C>::new()),
        }
    }

    pub fn any(&self) -> &dyn Values {
        &*self.values
    }

    pub fn any_mut(&mut self) -> &mut dyn Values {
        &mut *self.values
    }

    #[inline(always)]
    pub fn typed<C: 'static>(&self) -> &Slots<C> {
        assert!(self.construct == TypeId::of::<C>());
        // SAFETY: `new` made `values` a `Slots<C>` of the `C` that was just checked.
        unsafe { &*std::ptr::from_ref(self.any()).cast() }
    }

    #[inline(always)]
    pub fn typed_mut<C: 'static>(&mut self) -> &mut Slots<C> {
        assert!(self.construct == TypeId::of::<C>());
        // SAFETY: as in `typed`, and the borrow of `self` is exclusive.
        unsafe { &mut *std::ptr::from_mut(self.any_mut()).cast() }
    }
}
