//! Wrapping integer arithmetic, written once for every width.
//!
//! Each operator is one blanket impl, which is what lets the compiler unify two integer literals
//! before it knows their type.

use crate::lanes::Integer;
use crate::lanes::{
    Isa, Long, Mask, Varying, Word,
    operator_traits::{AddLanes, BitLanes, CastSource, MulLanes, NegLanes, OrderedLanes, SubLanes},
};

/// `value as To`.
#[inline(always)]
pub fn convert<To: Integer, T: Integer, I: Isa>(value: Varying<T, I>) -> Varying<To, I> {
    let (low, high) = T::split(value);
    To::wrap(low, high)
}

#[inline(always)]
pub fn is_negative<T: Integer, I: Isa>(value: Varying<T, I>) -> Mask<I> {
    if T::SIGNED {
        T::split(value).1.is_negative()
    } else {
        Mask::none()
    }
}

#[inline(always)]
pub fn abs<T: Integer, I: Isa>(value: Varying<T, I>) -> Varying<T, I> {
    if const { T::SIGNED && !T::TWO_WORDS } {
        return T::wrap(T::split(value).0.magnitude(), Word::zero());
    }
    Varying::select(is_negative(value), T::neg_lanes(value), value)
}

#[inline(always)]
pub fn shl<T: Integer, I: Isa>(value: Varying<T, I>, count: Word<I>) -> Varying<T, I> {
    let (low, high) = T::split(value);
    if !T::TWO_WORDS {
        return T::wrap(low << (count & Word::splat(T::WIDTH - 1)), high);
    }
    let within_word = (count & Word::splat(32)).is_zero();
    // In two steps, since a count of zero must carry nothing.
    let carried = (low >> 1) >> !count;
    let low = low << count;
    T::wrap(
        low.only(within_word),
        Word::select(within_word, (high << count) | carried, low),
    )
}

#[inline(always)]
pub fn shr<T: Integer, I: Isa>(value: Varying<T, I>, count: Word<I>) -> Varying<T, I> {
    let (low, high) = T::split(value);
    if !T::TWO_WORDS {
        let count = count & Word::splat(T::WIDTH - 1);
        return T::wrap(
            if T::SIGNED {
                low.shr_signed_each(count)
            } else {
                low >> count
            },
            high,
        );
    }
    let within_word = (count & Word::splat(32)).is_zero();
    let carried = (high << 1) << !count;
    let (high, fill) = if T::SIGNED {
        (high.shr_signed_each(count), high.shr_signed(31))
    } else {
        (high >> count, Word::zero())
    };
    T::wrap(
        Word::select(within_word, (low >> count) | carried, high),
        Word::select(within_word, high, fill),
    )
}

#[diagnostic::do_not_recommend]
impl<T: Integer> AddLanes for T {
    #[inline(always)]
    fn add_lanes<I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        let a = T::split(a);
        let b = T::split(b);
        let low = a.0.wrapping_add(b.0);
        if !T::TWO_WORDS {
            return T::wrap(low, low);
        }
        T::wrap(
            low,
            a.1.wrapping_add(b.1)
                .wrapping_add(Word::from_mask(low.less(a.0))),
        )
    }
}

#[diagnostic::do_not_recommend]
impl<T: Integer> SubLanes for T {
    #[inline(always)]
    fn sub_lanes<I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        let a = T::split(a);
        let b = T::split(b);
        let low = a.0.wrapping_sub(b.0);
        if !T::TWO_WORDS {
            return T::wrap(low, low);
        }
        T::wrap(
            low,
            a.1.wrapping_sub(b.1)
                .wrapping_sub(Word::from_mask(a.0.less(b.0))),
        )
    }
}

#[diagnostic::do_not_recommend]
impl<T: Integer> MulLanes<T> for T {
    type Output = T;

    #[inline(always)]
    fn mul_lanes<I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        let a = T::split(a);
        let b = T::split(b);
        if !T::TWO_WORDS {
            return T::wrap(a.0.wrapping_mul(b.0), a.1);
        }
        let lows = Long::product(a.0, b.0);
        let crossed = a.0.wrapping_mul(b.1).wrapping_add(a.1.wrapping_mul(b.0));
        T::wrap(lows.low(), lows.high().wrapping_add(crossed))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Integer> NegLanes for T {
    #[inline(always)]
    fn neg_lanes<I: Isa>(a: Varying<T, I>) -> Varying<T, I> {
        T::sub_lanes(T::wrap(Word::zero(), Word::zero()), a)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Integer> BitLanes for T {
    #[inline(always)]
    fn and_lanes<I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        a.zip_words(
            b,
            #[inline(always)]
            |a, b| a & b,
        )
    }

    #[inline(always)]
    fn or_lanes<I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        a.zip_words(
            b,
            #[inline(always)]
            |a, b| a | b,
        )
    }

    #[inline(always)]
    fn xor_lanes<I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        a.zip_words(
            b,
            #[inline(always)]
            |a, b| a ^ b,
        )
    }

    #[inline(always)]
    fn not_lanes<I: Isa>(a: Varying<T, I>) -> Varying<T, I> {
        let (low, high) = T::split(a);
        T::wrap(!low, !high)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Integer> OrderedLanes for T {
    #[inline(always)]
    fn less<I: Isa>(a: Varying<T, I>, b: Varying<T, I>) -> Mask<I> {
        let a = T::split(a);
        let b = T::split(b);
        if T::TWO_WORDS {
            let high = if T::SIGNED {
                a.1.less_signed(b.1)
            } else {
                a.1.less(b.1)
            };
            high | (a.1.equals(b.1) & a.0.less(b.0))
        } else if const { T::SIGNED || T::WIDTH < 32 } {
            a.0.less_signed(b.0)
        } else {
            a.0.less(b.0)
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Integer> CastSource for T {
    type Int = T;

    #[inline(always)]
    fn to_int<I: Isa>(v: Varying<T, I>) -> Varying<T, I> {
        v
    }
}
