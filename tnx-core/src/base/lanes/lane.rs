//! The trait of values that can differ from lane to lane. Equal values have equal words.

use super::{Isa, Mask, Word};

/// A value that is a fixed run of 32-bit words, so that each word can be a column.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot differ from entity to entity in a widened hook",
    label = "this has no form in SIMD lanes",
    note = "use fixed point or integers, put `#[derive(Field)]` on a type of your own, or mark the hook `#[scalar]`, which admits any Rust"
)]
pub trait Lane: Copy + 'static {
    /// The value for every lane at once.
    type Lanes<I: Isa>: Copy;

    /// How many words the value takes.
    const WORDS: usize;

    /// Reads words `at..at + WORDS`. Any bits give some valid value.
    fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self;

    /// Writes words `at..at + WORDS`.
    fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32));

    /// The same value in every lane.
    fn splat<I: Isa>(self) -> Self::Lanes<I>;

    /// One lane's value.
    fn extract<I: Isa>(lanes: &Self::Lanes<I>, lane: usize) -> Self;

    /// [`from_words`](Self::from_words) for every lane at once.
    fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Self::Lanes<I>;

    /// Builds a value from `f` of each pair of words, which are numbered from `at`.
    fn zip<I: Isa>(
        a: &Self::Lanes<I>,
        b: &Self::Lanes<I>,
        at: usize,
        f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
    ) -> Self::Lanes<I>;
}

/// The value whose words are all zero.
#[inline(always)]
pub fn blank<T: Lane>() -> T {
    T::from_words(0, &mut |_| 0)
}

impl Lane for bool {
    type Lanes<I: Isa> = Mask<I>;
    const WORDS: usize = 1;

    #[inline(always)]
    fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
        word(at) != 0
    }

    #[inline(always)]
    fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
        put(at, *self as u32);
    }

    #[inline(always)]
    fn splat<I: Isa>(self) -> Mask<I> {
        Mask::splat(self)
    }

    #[inline(always)]
    fn extract<I: Isa>(lanes: &Mask<I>, lane: usize) -> Self {
        Word::from_mask(*lanes).lane(lane) != 0
    }

    #[inline(always)]
    fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Mask<I> {
        word(at).is_nonzero()
    }

    #[inline(always)]
    fn zip<I: Isa>(
        a: &Mask<I>,
        b: &Mask<I>,
        at: usize,
        f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
    ) -> Mask<I> {
        f(at, Word::from_mask(*a), Word::from_mask(*b)).is_nonzero()
    }
}

/// Implements `Lane` for a type of one word, given its conversions from a word and to one, and
/// optionally the function that makes any loaded word a valid one.
macro_rules! lane_word {
    ($type:ty, |$word:ident| $from:expr, |$value:ident| $to:expr $(, $valid:path)?) => {
        const _: () = {
            use $crate::lanes::{Isa, Lane, Word};

            impl Lane for $type {
                type Lanes<I: Isa> = Word<I>;
                const WORDS: usize = 1;

                #[inline(always)]
                fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
                    let $word = word(at);
                    $from
                }

                #[inline(always)]
                fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
                    let $value = *self;
                    put(at, $to);
                }

                #[inline(always)]
                fn splat<I: Isa>(self) -> Word<I> {
                    let $value = self;
                    Word::splat($to)
                }

                #[inline(always)]
                fn extract<I: Isa>(lanes: &Word<I>, lane: usize) -> Self {
                    let $word = lanes.lane(lane);
                    $from
                }

                #[inline(always)]
                fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Word<I> {
                    $($valid)?(word(at))
                }

                #[inline(always)]
                fn zip<I: Isa>(
                    a: &Word<I>,
                    b: &Word<I>,
                    at: usize,
                    f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
                ) -> Word<I> {
                    f(at, *a, *b)
                }
            }
        };
    };
}
pub(crate) use lane_word;

/// Implements `Lane` for a struct, given the first word of each field, and declares its lanes.
macro_rules! lane_struct {
    ($type:ident in $lanes:ident { $($at:literal: $visibility:vis $field:ident: $of:ty),* }) => {
        #[doc = concat!("The fields of a [`", stringify!($type), "`] in every lane.")]
        #[derive(Clone, Copy)]
        pub struct $lanes<I: $crate::lanes::Isa> {
            $($visibility $field: $crate::lanes::Varying<$of, I>,)*
        }

        const _: () = {
            use $crate::lanes::{Isa, Lane, Varying, Word};

            impl Lane for $type {
                type Lanes<I: Isa> = $lanes<I>;
                const WORDS: usize = 0 $(+ <$of>::WORDS)*;

                #[inline(always)]
                fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
                    Self { $($field: Lane::from_words(at + $at, word),)* }
                }

                #[inline(always)]
                fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
                    $(self.$field.to_words(at + $at, put);)*
                }

                #[inline(always)]
                fn splat<I: Isa>(self) -> $lanes<I> {
                    $lanes { $($field: Varying::splat(self.$field),)* }
                }

                #[inline(always)]
                fn extract<I: Isa>(lanes: &$lanes<I>, lane: usize) -> Self {
                    Self { $($field: lanes.$field.lane(lane),)* }
                }

                #[inline(always)]
                fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> $lanes<I> {
                    $lanes { $($field: Varying(<$of>::load(at + $at, word)),)* }
                }

                #[inline(always)]
                fn zip<I: Isa>(
                    a: &$lanes<I>,
                    b: &$lanes<I>,
                    at: usize,
                    f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
                ) -> $lanes<I> {
                    $lanes {
                        $($field: Varying(<$of>::zip(&a.$field.0, &b.$field.0, at + $at, f)),)*
                    }
                }
            }
        };
    };
}
pub(crate) use lane_struct;
