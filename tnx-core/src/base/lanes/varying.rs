//! A value that may differ in each lane.

use std::{fmt, ops};

use super::{Isa, Lane, Mask, Word, blank, isa::MAX_LANES};

/// One `T` for each lane. It dereferences to the lanes of `T`'s fields, so the `x` of a
/// `Varying<Vec3, I>` is a `Varying<Fixed32, I>`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Varying<T: Lane, I: Isa>(pub T::Lanes<I>);

impl<T: Lane, I: Isa> Varying<T, I> {
    /// The same value in every lane.
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self(value.splat())
    }

    /// Asks `value` for each lane in turn. This is the slow way, for what has no SIMD form.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> T) -> Self {
        let mut values = [blank::<T>(); MAX_LANES];
        for (lane, slot) in values[..I::LANES].iter_mut().enumerate() {
            *slot = value(lane);
        }
        Self::load(
            #[inline(always)]
            |wanted| {
                let mut words = [0; MAX_LANES];
                for (slot, value) in words.iter_mut().zip(&values[..I::LANES]) {
                    value.to_words(0, &mut |at, word| {
                        if at == wanted {
                            *slot = word;
                        }
                    });
                }
                Word::load(&words)
            },
        )
    }

    /// Builds the value from its words, which `word` gives by number.
    #[inline(always)]
    pub fn load(mut word: impl FnMut(usize) -> Word<I>) -> Self {
        Self(T::load(0, &mut word))
    }

    /// Builds a value from `f` of each pair of words.
    #[inline(always)]
    pub(crate) fn zip_words(
        self,
        other: Self,
        mut f: impl FnMut(Word<I>, Word<I>) -> Word<I>,
    ) -> Self {
        self.zip(
            other,
            #[inline(always)]
            |_, a, b| f(a, b),
        )
    }

    /// Builds a value from `f` of each word's number and the two words.
    #[inline(always)]
    pub fn zip(self, other: Self, mut f: impl FnMut(usize, Word<I>, Word<I>) -> Word<I>) -> Self {
        Self(T::zip(&self.0, &other.0, 0, &mut f))
    }

    /// Takes each lane from `if_set` or from `if_clear`.
    #[inline(always)]
    pub fn select(mask: Mask<I>, if_set: Self, if_clear: Self) -> Self {
        if_set.zip_words(
            if_clear,
            #[inline(always)]
            |set, clear| Word::select(mask, set, clear),
        )
    }

    /// One lane's value. Panics if there is no such lane.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> T {
        T::extract::<I>(&self.0, lane)
    }

    /// The lanes in which every word is equal.
    #[inline(always)]
    pub fn equals(self, other: Self) -> Mask<I> {
        let mut equal = Mask::all();
        self.zip_words(
            other,
            #[inline(always)]
            |a, b| {
                equal &= a.equals(b);
                a
            },
        );
        equal
    }
}

impl<T: Lane, I: Isa> ops::Deref for Varying<T, I> {
    type Target = T::Lanes<I>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Lane, I: Isa> ops::DerefMut for Varying<T, I> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<T: Lane + fmt::Debug, I: Isa> fmt::Debug for Varying<T, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..I::LANES).map(|lane| self.lane(lane)))
            .finish()
    }
}

impl<T: Lane, I: Isa> From<T> for Varying<T, I> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self::splat(value)
    }
}
