//! Tuples, arrays and options in lanes: the words of their parts, in order. The payload of a `None`
//! is all zeros, so that equal options have equal words.

use super::{Isa, Lane, Mask, Varying, Word, blank};

/// Hands out the first word of each part in turn.
struct Cursor(usize);

impl Cursor {
    #[inline(always)]
    fn take<T: Lane>(&mut self) -> usize {
        self.0 += T::WORDS;
        self.0 - T::WORDS
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        // The empty tuple uses none of its arguments.
        #[allow(unused_variables, unused_mut, clippy::unused_unit)]
        impl<$($part: Lane),*> Lane for ($($part,)*) {
            type Lanes<I: Isa> = ($(Varying<$part, I>,)*);
            const WORDS: usize = 0 $(+ $part::WORDS)*;

            #[inline(always)]
            fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
                let mut at = Cursor(at);
                ($($part::from_words(at.take::<$part>(), word),)*)
            }

            #[inline(always)]
            fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
                let mut at = Cursor(at);
                $(self.$index.to_words(at.take::<$part>(), put);)*
            }

            #[inline(always)]
            fn splat<I: Isa>(self) -> Self::Lanes<I> {
                ($(Varying::splat(self.$index),)*)
            }

            #[inline(always)]
            fn extract<I: Isa>(lanes: &Self::Lanes<I>, lane: usize) -> Self {
                ($(lanes.$index.lane(lane),)*)
            }

            #[inline(always)]
            fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Self::Lanes<I> {
                let mut at = Cursor(at);
                ($(Varying($part::load(at.take::<$part>(), word)),)*)
            }

            #[inline(always)]
            fn zip<I: Isa>(
                a: &Self::Lanes<I>,
                b: &Self::Lanes<I>,
                at: usize,
                f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
            ) -> Self::Lanes<I> {
                let mut at = Cursor(at);
                ($(Varying($part::zip(&a.$index.0, &b.$index.0, at.take::<$part>(), f)),)*)
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// `std::array::from_fn`, but sure to be inlined. `filler` is overwritten.
#[inline(always)]
fn array_of<T: Copy, const N: usize>(filler: T, mut element: impl FnMut(usize) -> T) -> [T; N] {
    let mut array = [filler; N];
    for (index, slot) in array.iter_mut().enumerate() {
        *slot = element(index);
    }
    array
}

impl<T: Lane, const N: usize> Lane for [T; N] {
    type Lanes<I: Isa> = [Varying<T, I>; N];
    const WORDS: usize = N * T::WORDS;

    #[inline(always)]
    fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
        array_of(
            blank(),
            #[inline(always)]
            |index| T::from_words(at + index * T::WORDS, word),
        )
    }

    #[inline(always)]
    fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
        for (index, element) in self.iter().enumerate() {
            element.to_words(at + index * T::WORDS, put);
        }
    }

    #[inline(always)]
    fn splat<I: Isa>(self) -> Self::Lanes<I> {
        array_of(
            Varying::splat(blank()),
            #[inline(always)]
            |index| Varying::splat(self[index]),
        )
    }

    #[inline(always)]
    fn extract<I: Isa>(lanes: &Self::Lanes<I>, lane: usize) -> Self {
        array_of(
            blank(),
            #[inline(always)]
            |index| lanes[index].lane(lane),
        )
    }

    #[inline(always)]
    fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Self::Lanes<I> {
        array_of(
            Varying::splat(blank()),
            #[inline(always)]
            |index| Varying(T::load(at + index * T::WORDS, word)),
        )
    }

    #[inline(always)]
    fn zip<I: Isa>(
        a: &Self::Lanes<I>,
        b: &Self::Lanes<I>,
        at: usize,
        f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
    ) -> Self::Lanes<I> {
        array_of(
            Varying::splat(blank()),
            #[inline(always)]
            |index| Varying(T::zip(&a[index].0, &b[index].0, at + index * T::WORDS, f)),
        )
    }
}

/// The lanes of an `Option<T>`. The methods of [`Varying`] read and build them.
#[derive(Clone, Copy)]
pub struct OptionLanes<T: Lane, I: Isa> {
    is_some: Mask<I>,
    payload: Varying<T, I>,
}

impl<T: Lane> Lane for Option<T> {
    type Lanes<I: Isa> = OptionLanes<T, I>;
    const WORDS: usize = 1 + T::WORDS;

    #[inline(always)]
    fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
        bool::from_words(at, word).then_some(T::from_words(at + 1, word))
    }

    #[inline(always)]
    fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
        self.is_some().to_words(at, put);
        match self {
            Some(payload) => payload.to_words(at + 1, put),
            None => {
                for word in 1..Self::WORDS {
                    put(at + word, 0);
                }
            }
        }
    }

    #[inline(always)]
    fn splat<I: Isa>(self) -> Self::Lanes<I> {
        Varying::some_where(
            Mask::splat(self.is_some()),
            Varying::splat(self.unwrap_or(blank())),
        )
        .0
    }

    #[inline(always)]
    fn extract<I: Isa>(lanes: &Self::Lanes<I>, lane: usize) -> Self {
        bool::extract(&lanes.is_some, lane).then_some(lanes.payload.lane(lane))
    }

    #[inline(always)]
    fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Self::Lanes<I> {
        Varying::<Self, I>::some_where(bool::load(at, word), Varying(T::load(at + 1, word))).0
    }

    #[inline(always)]
    fn zip<I: Isa>(
        a: &Self::Lanes<I>,
        b: &Self::Lanes<I>,
        at: usize,
        f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
    ) -> Self::Lanes<I> {
        OptionLanes {
            is_some: bool::zip(&a.is_some, &b.is_some, at, f),
            payload: Varying(T::zip(&a.payload.0, &b.payload.0, at + 1, f)),
        }
    }
}

impl<T: Lane, I: Isa> Varying<Option<T>, I> {
    /// `Some` in every lane.
    #[inline(always)]
    pub fn some(payload: Varying<T, I>) -> Self {
        Self(OptionLanes {
            is_some: Mask::all(),
            payload,
        })
    }

    /// `Some` in the lanes of `is_some`, and `None` in the others.
    #[inline(always)]
    pub fn some_where(is_some: Mask<I>, payload: Varying<T, I>) -> Self {
        let payload = payload.zip_words(
            payload,
            #[inline(always)]
            |word, _| word.only(is_some),
        );
        Self(OptionLanes { is_some, payload })
    }

    /// Which lanes are `Some`.
    #[inline(always)]
    pub fn is_some(self) -> Varying<bool, I> {
        Varying(self.0.is_some)
    }

    /// What each `Some` holds, and zero words for each `None`.
    #[inline(always)]
    pub fn payload(self) -> Varying<T, I> {
        self.0.payload
    }
}
