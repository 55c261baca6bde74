//! The simulation's number. Nothing here panics, and results are the same in every build.

use std::iter::Sum;

use tnx_macros::lanewise;

use super::{
    decimal::{self, Fault},
    number::fixed_point,
    operators::operators,
};
use crate::lanes::{Integer, Isa, Long, Varying, Word, divide_words, lane_word, saturate};

/// A fixed-point number with 14 fraction bits: steps of 1/16384 (0.061 mm) from -131072 to just
/// under 131072.
///
/// Products and quotients truncate toward zero, and saturate. Sums wrap, `x / 0` is zero and
/// `x % 0` is `x`.
///
/// ```
/// use tnx_core::{Fixed32, fx};
///
/// assert_eq!(fx!(1.5) * fx!(-3) + Fixed32::ONE, fx!(-3.5));
/// assert_eq!(fx!(7) / 2, "3.5".parse().unwrap());
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fixed32 {
    bits: i32,
}

/// A [`Fixed32`] constant: the step nearest to a decimal literal.
///
/// ```
/// use tnx_core::{Fixed32, fx};
///
/// const GRAVITY: Fixed32 = fx!(-9.81);
/// assert_eq!(fx!(1e3), Fixed32::from_num(1000));
/// ```
///
/// A literal that is out of range does not compile.
///
/// ```compile_fail,E0080
/// let far = tnx_core::fx!(131_072);
/// ```
#[macro_export]
macro_rules! fx {
    ($value:literal $(,)?) => {{
        const VALUE: $crate::Fixed32 = $crate::Fixed32::__from_literal(::core::stringify!($value));
        VALUE
    }};
}

fixed_point!(Fixed32: i32 as fixed::types::I18F14);
lane_word!(
    Fixed32,
    |word| Self::from_bits(word as i32),
    |value| value.bits as u32
);

pub(super) const FRACTION: u32 = Fixed32::FRACTION_BITS;
const ONE: u32 = 1 << FRACTION;

impl Fixed32 {
    /// Minus one.
    pub const NEG_ONE: Self = fx!(-1);
    /// One half.
    pub const HALF: Self = fx!(0.5);
    /// π, to the nearest step.
    pub const PI: Self = fx!(3.1415926536);
    /// π / 2, to the nearest step.
    pub const FRAC_PI_2: Self = fx!(1.5707963268);
    /// 2π, to the nearest step.
    pub const TAU: Self = fx!(6.2831853072);

    #[doc(hidden)]
    #[track_caller]
    pub const fn __from_literal(text: &str) -> Self {
        match decimal::parse(text, FRACTION, 32) {
            Ok(bits) => Self::from_bits(bits as i32),
            Err(Fault::Malformed) => {
                panic!("fx! takes a decimal literal with no suffix, such as 12, -0.5 or 1.5e3")
            }
            Err(Fault::OutOfRange) => {
                panic!("the number is out of range: a Fixed32 holds -131072 to 131071.99994")
            }
        }
    }
}

#[lanewise]
impl<I: Isa> Varying<Fixed32, I> {
    /// The value of so many steps.
    #[plain_by_hand]
    pub fn from_bits(bits: Varying<i32, I>) -> Self {
        Self(bits.0)
    }

    /// The value as a number of steps.
    #[plain_by_hand]
    pub fn to_bits(self) -> Varying<i32, I> {
        Varying(self.0)
    }

    /// The value without its sign. That of `MIN` is `MAX`.
    pub fn abs(self) -> Self {
        Self(self.0.max_signed(Word::splat(NEGATED_MAX)).magnitude())
    }

    /// -1, 0 or 1.
    pub fn signum(self) -> Self {
        Self(
            self.0
                .max_signed(Word::splat(u32::MAX))
                .min_signed(Word::splat(1))
                << FRACTION,
        )
    }

    /// The nearest whole number that is not above this one.
    pub fn floor(self) -> Self {
        Self(self.0 & Word::splat(!(ONE - 1)))
    }

    /// The nearest whole number that is not below this one.
    pub fn ceil(self) -> Self {
        Self(self.0.wrapping_add(Word::splat(ONE - 1))).floor()
    }

    /// The nearest whole number, with halves away from zero.
    pub fn round(self) -> Self {
        Self(
            (Self(self.0.magnitude()) + Fixed32::HALF)
                .floor()
                .0
                .with_sign_of(self.0),
        )
    }

    /// The whole part, toward zero.
    pub fn trunc(self) -> Self {
        Self(Self(self.0.magnitude()).floor().0.with_sign_of(self.0))
    }

    /// `self - self.floor()`, which is at least zero and below one, also for a negative value.
    pub fn fract(self) -> Self {
        Self(self.0 & Word::splat(ONE - 1))
    }

    /// The square root, rounded down to a step. A negative value gives zero.
    pub fn sqrt(self) -> Self {
        Self(Long::product(self.0.max_signed(Word::zero()), Word::splat(ONE)).small_root())
    }

    /// The lesser value.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min_signed(other.0))
    }

    /// The greater value.
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max_signed(other.0))
    }

    /// The nearest value from `min` to `max`. If they are the wrong way round, `max`.
    pub fn clamp(self, min: Self, max: Self) -> Self {
        self.max(min).min(max)
    }

    /// `self + (to - self) * t`, within a step toward `self`. It is exact at zero and one, the
    /// difference cannot overflow, and the result saturates.
    pub fn lerp(self, to: Self, t: Self) -> Self {
        let change = Long::product_signed(to.0, t.0) - Long::product_signed(self.0, t.0);
        let sum = change.toward_zero(FRACTION) + Long::product_signed(self.0, Word::splat(ONE));
        Self(Word::select(
            sum.fits(FRACTION),
            sum.floor(FRACTION),
            change.high().extreme(),
        ))
    }

    /// The remainder that is never negative. A zero divisor gives `self`.
    pub fn rem_euclid(self, divisor: Self) -> Self {
        let remainder = self % divisor;
        remainder + Self(divisor.0.magnitude().only(remainder.0.is_negative()))
    }
}

/// The signed `a / b`, truncated, or zero if `b` is zero.
#[inline(always)]
pub(super) fn divide_by_integer<I: Isa>(a: Word<I>, b: Word<I>) -> Word<I> {
    divide_words(a.magnitude(), b.magnitude())
        .negate_where((a ^ b).is_negative())
        .only(!b.is_zero())
}

/// A product saturates at `MIN`, so what follows must not wrap there.
const NEGATED_MAX: u32 = -i32::MAX as u32;

operators! {
    a: Fixed32 + b: Fixed32 => Varying(a.0.wrapping_add(b.0));
    a: Fixed32 - b: Fixed32 => Varying(a.0.wrapping_sub(b.0));
    a: Fixed32 * b: Fixed32 => Varying(a.0.saturating_product(b.0, FRACTION));
    a: Fixed32 * b: i32 => Varying(Long::product_signed(a.0, b.0).saturate(0));
    a: i32 * b: Fixed32 -> Fixed32 => b * a;
    a: Fixed32 / b: Fixed32 => {
        let divisor = Long::join(b.0 | Word::from_mask(b.0.is_zero()), b.0.shr_signed(31));
        let quotient = Long::product_signed(a.0, Word::splat(ONE)).quotient(divisor);
        let fits = (a.0.magnitude() >> (31 - FRACTION)).less(b.0.magnitude());
        Varying(Word::select(fits, quotient, (a.0 ^ b.0).extreme()).only(!b.0.is_zero()))
    };
    a: Fixed32 / b: i32 => {
        // Only the lowest value over -1 overflows.
        let least = Word::splat(1 << 31) | Word::from_mask(b.0.equals(Word::splat(u32::MAX)));
        Varying(divide_by_integer(a.0.max_signed(least), b.0))
    };
    a: Fixed32 % b: Fixed32 => a - Varying::<Fixed32, I>(b.0.wrapping_mul(divide_by_integer(a.0, b.0)));
    -a: Fixed32 => Varying(a.0.max_signed(Word::splat(NEGATED_MAX)).wrapping_neg());
    a: Fixed32 < b => a.0.less_signed(b.0);
}

impl Sum for Fixed32 {
    fn sum<Values: Iterator<Item = Self>>(values: Values) -> Self {
        values.fold(Self::ZERO, |sum, value| sum + value)
    }
}

impl<'a> Sum<&'a Self> for Fixed32 {
    fn sum<Values: Iterator<Item = &'a Self>>(values: Values) -> Self {
        values.copied().sum()
    }
}
