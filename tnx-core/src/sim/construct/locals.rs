//! Keeps `#[local]` fields from code that runs on every peer, which finds their defaults instead.

use std::any::Any;
use std::marker::PhantomData;

use super::Constructs;

/// The other value of each local field of one construct: the real one while a tick runs, and
/// otherwise the default.
#[derive(Default)]
pub struct LocalFields {
    values: Vec<Box<dyn Any + Send>>,
    next: usize,
    /// The generation of the construct whose real values these are, or 0.
    owner: u32,
    /// A field that the tick has changed.
    written: Option<&'static str>,
}

impl LocalFields {
    /// Exchanges the next field. `reset` blanks what a tick has left, and says if it had changed.
    pub fn swap<T: Default + Send + 'static>(
        &mut self,
        field: &mut T,
        name: &'static str,
        reset: fn(&mut T) -> bool,
    ) {
        if self.next == self.values.len() {
            self.values.push(Box::new(T::default()));
        }
        if self.owner != 0 && reset(field) {
            self.written = Some(name);
        }
        if let Some(other) = self.values[self.next].downcast_mut() {
            std::mem::swap(field, other);
        }
        self.next += 1;
    }
}

/// Blanks a field that can be compared: the inherent function wins over [`ResetAny`]'s.
pub struct Reset<T>(PhantomData<T>);

impl<T: Default + PartialEq> Reset<T> {
    /// Blanks it, and says whether that lost a write.
    pub fn reset(field: &mut T) -> bool {
        // Some types' defaults are not equal to each other.
        std::mem::take(field) != *field && T::default() == *field
    }
}

/// The fallback of [`Reset`].
pub trait ResetAny<T: Default> {
    /// Blanks it.
    fn reset(field: &mut T) -> bool {
        *field = T::default();
        false
    }
}

impl<T: Default> ResetAny<T> for Reset<T> {}

/// Blanks a list, which keeps its memory for the next tick.
pub fn reset_list<T>(list: &mut Vec<T>) -> bool {
    list.clear();
    false
}

impl Constructs {
    /// A construct that is created from now on keeps the local fields that the same code gave it.
    pub fn hide_local_fields(&mut self) {
        for pool in self.pools.iter_mut().filter(|pool| pool.info.has_locals) {
            pool.locals
                .resize_with(pool.slots.len(), LocalFields::default);
            for (at, (slot, locals)) in pool.slots.iter().zip(&mut pool.locals).enumerate() {
                locals.next = 0;
                pool.values.any_mut().swap_locals(at, locals);
                locals.owner = slot.generation;
            }
        }
    }

    /// Puts the real values back. `lost` hears of fields that were written meanwhile.
    pub fn reveal_local_fields(&mut self, mut lost: impl FnMut(&'static str)) {
        for pool in self.pools.iter_mut().filter(|pool| pool.info.has_locals) {
            for (at, locals) in pool.locals.iter_mut().enumerate() {
                match pool.slots.get(at) {
                    Some(slot) if slot.generation == locals.owner => {
                        locals.next = 0;
                        pool.values.any_mut().swap_locals(at, locals);
                    }
                    // Destroyed, and its real values go with it.
                    _ => locals.values.clear(),
                }
                locals.owner = 0;
                locals.written.take().into_iter().for_each(&mut lost);
            }
        }
    }
}
