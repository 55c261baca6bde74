//! Integer division, which no instruction set has in lanes. A lane that is not running never
//! panics, whatever it holds.

use super::{Integer, abs, convert, is_negative};
use crate::lanes::{
    Isa, Long, Mask, Varying, Word, blank,
    operator_traits::{DivLanes, RemLanes},
    outlined,
};

/// The unsigned `a / b`. A zero divisor counts as one.
#[inline(always)]
pub fn divide_words<I: Isa>(a: Word<I>, b: Word<I>) -> Word<I> {
    let b = b.max(Word::splat(1));
    if I::LANES == 1 {
        return Word::splat(a.lane(0) / b.lane(0));
    }
    match b.uniform() {
        Some(divisor) if divisor.is_power_of_two() => a >> divisor.trailing_zeros(),
        Some(divisor) => {
            // Multiplies by a 33-bit reciprocal, which for a constant is found when compiling.
            let bits = divisor.ilog2() + 1;
            let reciprocal = (((1 << bits) - divisor as u64) << 32) / divisor as u64 + 1;
            let high = Long::product(a, Word::splat(reciprocal as u32)).high();
            high.wrapping_add(a.wrapping_sub(high) >> 1) >> (bits - 1)
        }
        None => Long::unsigned(a).quotient(Long::unsigned(b)),
    }
}

/// The truncated quotient and its remainder. `MIN / -1` wraps, and a zero divisor gives an
/// arbitrary quotient and the remainder `a`.
#[inline(always)]
pub fn div_rem<T: Integer, I: Isa>(
    a: Varying<T, I>,
    b: Varying<T, I>,
) -> (Varying<T, I>, Varying<T, I>) {
    outlined::<I, _>(
        #[inline(always)]
        || {
            let dividend = T::Unsigned::split(convert(abs(a)));
            let divisor = T::Unsigned::split(convert(abs(b)));
            let magnitude = if T::TWO_WORDS && !(dividend.1 | divisor.1).is_zero().is_full() {
                convert(divide_lane_by_lane(
                    u64::wrap(dividend.0, dividend.1),
                    u64::wrap(divisor.0, divisor.1),
                ))
            } else {
                T::wrap(divide_words(dividend.0, divisor.0), Word::zero())
            };
            let quotient = Varying::select(is_negative(a) ^ is_negative(b), -magnitude, magnitude);
            (quotient, a - quotient * b)
        },
    )
}

#[inline(never)]
fn divide_lane_by_lane<I: Isa>(a: Varying<u64, I>, b: Varying<u64, I>) -> Varying<u64, I> {
    I::with_features(
        #[inline(always)]
        || {
            Varying::from_fn(
                #[inline(always)]
                |lane| a.lane(lane) / b.lane(lane).max(1),
            )
        },
    )
}

#[inline(always)]
fn divides_by_zero<T: Integer, I: Isa>(exec: Mask<I>, divisor: Varying<T, I>) -> bool {
    (exec & divisor.equals(Varying::splat(blank()))).any()
}

#[diagnostic::do_not_recommend]
impl<T: Integer> DivLanes<T> for T {
    #[inline(always)]
    #[track_caller]
    fn div_lanes<I: Isa>(exec: Mask<I>, a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        assert!(!divides_by_zero(exec, b), "attempt to divide by zero");
        div_rem(a, b).0
    }
}

#[diagnostic::do_not_recommend]
impl<T: Integer> RemLanes<T> for T {
    #[inline(always)]
    #[track_caller]
    fn rem_lanes<I: Isa>(exec: Mask<I>, a: Varying<T, I>, b: Varying<T, I>) -> Varying<T, I> {
        assert!(
            !divides_by_zero(exec, b),
            "attempt to calculate the remainder with a divisor of zero"
        );
        div_rem(a, b).1
    }
}
