//! The primitive integers in lanes. A narrow one is always sign- or zero-extended to its word, so
//! that words compare as the integers do.

mod arithmetic;
mod division;

pub(super) use arithmetic::{abs, convert, is_negative, shl, shr};
pub(super) use division::div_rem;
pub(crate) use division::divide_words;

use super::integer_trait::sealed;
use super::{Integer, Isa, Lane, Mask, OrderedLanes, Varying, Word, lane_word};

/// The nearest `To` to `value * 2^shift`. `shift` is below 32, and `To` is signed unless it is 0.
#[inline(always)]
pub(crate) fn saturate<To: Integer, From: Integer, I: Isa>(
    value: Varying<From, I>,
    shift: u32,
) -> Varying<To, I> {
    const fn range<T: Integer>() -> (i128, i128) {
        let least = if T::SIGNED { -1 << (T::WIDTH - 1) } else { 0 };
        (least, least + (1 << T::WIDTH) - 1)
    }
    let (least, most) = range::<To>();
    let (lowest, highest) = range::<From>();
    let mut result = shl(convert::<To, From, I>(value), Word::splat(shift));
    if highest > most >> shift {
        let is_above = is_less(constant(most >> shift), value);
        result = Varying::select(is_above, constant(most), result);
    }
    if lowest < least >> shift {
        let is_below = is_less(value, constant(least >> shift));
        result = Varying::select(is_below, constant(least), result);
    }
    result
}

#[inline(always)]
fn constant<T: Integer, I: Isa>(value: i128) -> Varying<T, I> {
    T::wrap(Word::splat(value as u32), Word::splat((value >> 32) as u32))
}

#[inline(always)]
fn is_less<T: Integer, I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Mask<I> {
    <T as OrderedLanes>::less(a, b)
}

/// Extends the low bits of `word` that a `T` has.
#[inline(always)]
fn extend<T: Integer, I: Isa>(word: Word<I>) -> Word<I> {
    let spare = 32 - T::WIDTH;
    if T::SIGNED {
        (word << spare).shr_signed(spare)
    } else {
        word & Word::splat(u32::MAX >> spare)
    }
}

macro_rules! one_word {
    ($($type:ty: $unsigned:ty),*) => {$(
        lane_word!($type, |word| word as $type, |value| value as u32, extend::<Self, I>);

        impl sealed::Sealed for $type {}

        impl Integer for $type {
            type Unsigned = $unsigned;
            const WIDTH: u32 = <$type>::BITS;
            const SIGNED: bool = <$type>::MIN != 0;

            #[inline(always)]
            fn split<I: Isa>(value: Varying<Self, I>) -> (Word<I>, Word<I>) {
                (value.0, if Self::SIGNED { value.0.shr_signed(31) } else { Word::zero() })
            }

            #[inline(always)]
            fn wrap<I: Isa>(low: Word<I>, _: Word<I>) -> Varying<Self, I> {
                Varying(if const { Self::WIDTH == 32 } { low } else { extend::<Self, I>(low) })
            }
        }
    )*};
}

one_word!(i8: u8, i16: u16, i32: u32, u8: u8, u16: u16, u32: u32);

macro_rules! two_words {
    ($($type:ty: $unsigned:ty),*) => {$(
        impl Lane for $type {
            type Lanes<I: Isa> = [Word<I>; 2];
            const WORDS: usize = 2;

            #[inline(always)]
            fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
                (word(at) as u64 | (word(at + 1) as u64) << 32) as Self
            }

            #[inline(always)]
            fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
                put(at, *self as u32);
                put(at + 1, (*self as u64 >> 32) as u32);
            }

            #[inline(always)]
            fn splat<I: Isa>(self) -> [Word<I>; 2] {
                [Word::splat(self as u32), Word::splat((self as u64 >> 32) as u32)]
            }

            #[inline(always)]
            fn extract<I: Isa>(lanes: &[Word<I>; 2], lane: usize) -> Self {
                (lanes[0].lane(lane) as u64 | (lanes[1].lane(lane) as u64) << 32) as Self
            }

            #[inline(always)]
            fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> [Word<I>; 2] {
                [word(at), word(at + 1)]
            }

            #[inline(always)]
            fn zip<I: Isa>(
                a: &[Word<I>; 2],
                b: &[Word<I>; 2],
                at: usize,
                f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
            ) -> [Word<I>; 2] {
                [f(at, a[0], b[0]), f(at + 1, a[1], b[1])]
            }
        }

        impl sealed::Sealed for $type {}

        impl Integer for $type {
            type Unsigned = $unsigned;
            const WIDTH: u32 = 64;
            const SIGNED: bool = <$type>::MIN != 0;

            #[inline(always)]
            fn split<I: Isa>(value: Varying<Self, I>) -> (Word<I>, Word<I>) {
                (value.0[0], value.0[1])
            }

            #[inline(always)]
            fn wrap<I: Isa>(low: Word<I>, high: Word<I>) -> Varying<Self, I> {
                Varying([low, high])
            }
        }
    )*};
}

two_words!(i64: u64, isize: usize, u64: u64, usize: usize);
