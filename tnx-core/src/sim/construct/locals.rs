//! Keeps `#[local]` fields from code that runs on every peer, which finds their defaults instead.

use std::any::Any;
use std::marker::PhantomData;

/// The other value of each local field of one construct: the real one while a tick runs, and
/// otherwise the default.
#[derive(Default)]
pub struct LocalFields {
    pub(super) values: Vec<Box<dyn Any + Send>>,
    pub(super) next: usize,
    /// The generation of the construct whose real values these are, or 0.
    pub(super) owner: u32,
    /// A field that the tick has changed.
    pub(super) written: Option<&'static str>,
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
    /// Blanks it, unless it may own a file, a socket or a thread, which must not be made on every tick.
    fn reset(field: &mut T) -> bool {
        if !std::mem::needs_drop::<T>() {
            *field = T::default();
        }
        false
    }
}

impl<T: Default> ResetAny<T> for Reset<T> {}

/// Blanks a list, which keeps its memory for the next tick.
pub fn reset_list<T>(list: &mut Vec<T>) -> bool {
    list.clear();
    false
}
