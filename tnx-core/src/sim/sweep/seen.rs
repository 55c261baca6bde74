//! Another entity, as a hook sees it.

use std::ops::{Deref, DerefMut};

use crate::lanes::{Isa, Lane, Mask, Varying, Word};
use crate::schema::Equality;
use crate::{Entity, EntityId, Handle};

/// An entity as it was at the last boundary. It dereferences to that entity's fields, of which the
/// local ones are zeros.
#[derive(Clone, Copy)]
pub struct Seen<E> {
    handle: Handle<E>,
    entity: E,
}

impl<E: Entity> Seen<E> {
    /// Its handle.
    #[inline(always)]
    pub fn handle(&self) -> Handle<E> {
        self.handle
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __wide_handle<I: Isa>(
        self,
        _: Mask<I>,
        this: &mut Varying<Self, I>,
    ) -> Varying<Handle<E>, I> {
        this.0.handle
    }
}

impl<E> Deref for Seen<E> {
    type Target = E;

    #[inline(always)]
    fn deref(&self) -> &E {
        &self.entity
    }
}

impl<E: Entity + std::fmt::Debug> std::fmt::Debug for Seen<E> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let id = EntityId::from(self.handle);
        formatter
            .debug_tuple("Seen")
            .field(&id)
            .field(&self.entity)
            .finish()
    }
}

/// The lanes of a [`Seen`]. They dereference to the entity's.
#[derive(Clone, Copy)]
pub struct SeenLanes<E: Entity, I: Isa> {
    handle: Varying<Handle<E>, I>,
    entity: Varying<E, I>,
}

impl<E: Entity, I: Isa> Deref for SeenLanes<E, I> {
    type Target = Varying<E, I>;

    #[inline(always)]
    fn deref(&self) -> &Varying<E, I> {
        &self.entity
    }
}

/// A widened method call writes its receiver back, whether or not it has changed.
impl<E: Entity, I: Isa> DerefMut for SeenLanes<E, I> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Varying<E, I> {
        &mut self.entity
    }
}

impl<E: Entity, I: Isa> Varying<Seen<E>, I> {
    #[inline(always)]
    pub(super) fn seen(handle: [Word<I>; 2], entity: Varying<E, I>) -> Self {
        let handle = Varying([Varying(handle[0]), Varying(handle[1])]);
        Self(SeenLanes { handle, entity })
    }

    /// Widened code's `*seen`. For any other type it finds [`Unseen`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn __entity(self) -> Varying<E, I> {
        self.0.entity
    }
}

/// Widened code's `*value`, for a value that is no [`Seen`].
pub trait Unseen: Sized {
    /// The value itself.
    #[inline(always)]
    fn __entity(self) -> Self {
        self
    }
}

impl<T: Lane, I: Isa> Unseen for Varying<T, I> {}

impl<E: Entity> Equality for Seen<E> {}

impl<E: Entity> Lane for Seen<E> {
    type Lanes<I: Isa> = SeenLanes<E, I>;
    const WORDS: usize = 2 + E::WORDS;

    #[inline(always)]
    fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
        let (handle, entity) = Lane::from_words(at, word);
        Self { handle, entity }
    }

    #[inline(always)]
    fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
        (self.handle, self.entity).to_words(at, put);
    }

    #[inline(always)]
    fn splat<I: Isa>(self) -> SeenLanes<E, I> {
        let (handle, entity) = (self.handle, self.entity).splat();
        SeenLanes { handle, entity }
    }

    #[inline(always)]
    fn extract<I: Isa>(lanes: &SeenLanes<E, I>, lane: usize) -> Self {
        Self {
            handle: lanes.handle.lane(lane),
            entity: lanes.entity.lane(lane),
        }
    }

    #[inline(always)]
    fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> SeenLanes<E, I> {
        let (handle, entity) = <(Handle<E>, E)>::load(at, word);
        SeenLanes { handle, entity }
    }

    #[inline(always)]
    fn zip<I: Isa>(
        a: &SeenLanes<E, I>,
        b: &SeenLanes<E, I>,
        at: usize,
        f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
    ) -> SeenLanes<E, I> {
        let pairs = [(a.handle, a.entity), (b.handle, b.entity)];
        let (handle, entity) = <(Handle<E>, E)>::zip(&pairs[0], &pairs[1], at, f);
        SeenLanes { handle, entity }
    }
}
