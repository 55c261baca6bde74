//! Handles. They name an entity by its type and its place within that type, never by its
//! `EntityCacheIndex`, so that nothing local can change them.

use std::marker::PhantomData;

use derive_where::derive_where;

use super::{Field, Registry, Shape};
use crate::Entity;
use crate::lanes::{Isa, Lane};

/// Names one entity of type `E`. Once that is despawned the handle is stale, also if its slot is
/// used again.
///
/// The default is stale in every world.
#[derive_where(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(derive_more::Debug)]
#[debug(bound(E: Entity))]
#[debug("{}#{}v{}", E::NAME, self.id, self.generation)]
pub struct Handle<E> {
    pub(crate) id: u32,
    pub(crate) generation: u32,
    entity: PhantomData<fn() -> E>,
}

impl<E> Handle<E> {
    #[inline(always)]
    pub(crate) const fn new(id: u32, generation: u32) -> Self {
        Self {
            id,
            generation,
            entity: PhantomData,
        }
    }
}

/// Names one entity of any type. The default names none.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Debug)]
#[debug("{}#{id}v{generation}", self.type_name().unwrap_or("Entity"))]
pub struct EntityId {
    pub(crate) key: u32,
    pub(crate) id: u32,
    pub(crate) generation: u32,
}

impl EntityId {
    #[inline(always)]
    pub(crate) const fn new(key: u32, id: u32, generation: u32) -> Self {
        Self {
            key,
            id,
            generation,
        }
    }

    /// Its handle, if the entity is an `E`.
    pub fn typed<E: Entity>(self) -> Option<Handle<E>> {
        (self.key == E::KEY).then(|| Handle::new(self.id, self.generation))
    }

    /// The name of the entity's type, if the program has that type.
    pub fn type_name(self) -> Option<&'static str> {
        let mut entities = Registry::get().ok()?.entities.iter();
        Some(entities.find(|info| info.key == self.key)?.name)
    }
}

impl<E: Entity> From<Handle<E>> for EntityId {
    #[inline(always)]
    fn from(handle: Handle<E>) -> Self {
        Self::new(E::KEY, handle.id, handle.generation)
    }
}

impl<E: Entity> PartialEq<Handle<E>> for EntityId {
    fn eq(&self, other: &Handle<E>) -> bool {
        *self == Self::from(*other)
    }
}

/// Implements `Lane` for a type that is `N` plain words, through that array's own lanes.
macro_rules! lane_as_words {
    ($words:literal, |$value:ident| $split:expr, |$parts:pat_param| $join:expr) => {
        type Lanes<I: Isa> = [$crate::lanes::Varying<u32, I>; $words];
        const WORDS: usize = $words;

        #[inline(always)]
        fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
            let $parts = <[u32; $words]>::from_words(at, word);
            $join
        }

        #[inline(always)]
        fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
            let $value = self;
            $split.to_words(at, put);
        }

        #[inline(always)]
        fn splat<I: Isa>(self) -> Self::Lanes<I> {
            let $value = self;
            Lane::splat::<I>($split)
        }

        #[inline(always)]
        fn extract<I: Isa>(lanes: &Self::Lanes<I>, lane: usize) -> Self {
            let $parts = <[u32; $words]>::extract::<I>(lanes, lane);
            $join
        }

        #[inline(always)]
        fn load<I: Isa>(
            at: usize,
            word: &mut impl FnMut(usize) -> $crate::lanes::Word<I>,
        ) -> Self::Lanes<I> {
            <[u32; $words]>::load::<I>(at, word)
        }

        #[inline(always)]
        fn zip<I: Isa>(
            a: &Self::Lanes<I>,
            b: &Self::Lanes<I>,
            at: usize,
            f: &mut impl FnMut(
                usize,
                $crate::lanes::Word<I>,
                $crate::lanes::Word<I>,
            ) -> $crate::lanes::Word<I>,
        ) -> Self::Lanes<I> {
            <[u32; $words]>::zip::<I>(a, b, at, f)
        }
    };
}

pub(crate) use lane_as_words;

impl<E: 'static> Lane for Handle<E> {
    lane_as_words!(2, |handle| [handle.id, handle.generation], |[
        id,
        generation,
    ]| {
        Self::new(id, generation)
    });
}

impl Lane for EntityId {
    lane_as_words!(
        3,
        |entity| [entity.key, entity.id, entity.generation],
        |[key, id, generation]| Self::new(key, id, generation)
    );
}

impl<E: Entity> Field for Handle<E> {
    const SHAPE: &'static Shape = &Shape::Handle {
        target: E::NAME,
        simulated: E::TIER.is_simulated(),
    };
    crate::__leaf_proxy!();
}

impl Field for EntityId {
    const SHAPE: &'static Shape = &Shape::EntityId;
    crate::__leaf_proxy!();
}
