//! Squares of `Fixed32`, kept exact so that distances compare without a square root.

use tnx_macros::lanewise;

use super::{Fixed32, number::fixed_point, operators::operators};
use crate::lanes::{Integer, Isa, Long, OrderedLanes, Varying, Word, lane_struct, saturate};

/// A fixed-point number with 28 fraction bits, which holds the square of any [`Fixed32`] exactly.
/// Sums and differences wrap.
///
/// ```
/// use tnx_core::{Vec3, fx};
///
/// let far = Vec3::new(fx!(3000), fx!(4000), fx!(0));
/// assert!(far.distance_squared(Vec3::ZERO) > fx!(4999).squared());
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fixed64 {
    bits: i64,
}

fixed_point!(Fixed64: i64 as fixed::types::I36F28);
lane_struct!(Fixed64 in Fixed64Lanes { 0: bits: i64 });

#[lanewise]
impl<I: Isa> Varying<Fixed64, I> {
    pub(super) fn from_long(value: Long<I>) -> Self {
        Self::from_bits(Varying([value.low(), value.high()]))
    }

    /// The value of so many steps.
    #[plain_by_hand]
    pub fn from_bits(bits: Varying<i64, I>) -> Self {
        Self(Fixed64Lanes { bits })
    }

    /// The value as a number of steps.
    #[plain_by_hand]
    pub fn to_bits(self) -> Varying<i64, I> {
        self.bits
    }

    /// The square root, rounded down to a step, and at most `Fixed32::MAX`. A negative value gives
    /// zero.
    pub fn sqrt(self) -> Varying<Fixed32, I> {
        let [low, high] = self.max(Self::splat(Fixed64::ZERO)).bits.0;
        Varying(
            Long::join(low, high)
                .root()
                .min(Word::splat(i32::MAX as u32)),
        )
    }

    /// The lesser value.
    pub fn min(self, other: Self) -> Self {
        Self::select(Fixed64::less(other, self), other, self)
    }

    /// The greater value.
    pub fn max(self, other: Self) -> Self {
        Self::select(Fixed64::less(self, other), other, self)
    }
}

#[lanewise]
impl<I: Isa> Varying<Fixed32, I> {
    /// The exact square, to compare with a squared length or distance.
    #[plain_by_hand]
    pub fn squared(self) -> Varying<Fixed64, I> {
        Varying::from_long(Long::product_signed(self.0, self.0))
    }
}

impl Fixed32 {
    /// The exact square, to compare with a squared length or distance.
    #[inline]
    pub const fn squared(self) -> Fixed64 {
        Fixed64::from_bits(self.to_bits() as i64 * self.to_bits() as i64)
    }
}

operators! {
    a: Fixed64 + b: Fixed64 => Varying(Fixed64Lanes { bits: a.bits + b.bits });
    a: Fixed64 - b: Fixed64 => Varying(Fixed64Lanes { bits: a.bits - b.bits });
    -a: Fixed64 => Varying(Fixed64Lanes { bits: -a.bits });
    a: Fixed64 < b => i64::less(a.bits, b.bits);
}
