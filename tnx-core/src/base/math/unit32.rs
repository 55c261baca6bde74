//! The fine number that rotations are made of.

use tnx_macros::lanewise;

use super::{Fixed32, number::fixed_point, operators::operators};
use crate::lanes::{Integer, Isa, Long, Varying, Word, lane_word, saturate};

/// A fixed-point number with 30 fraction bits, from -2 to just under 2: a component of a
/// [`Quat`](super::Quat).
///
/// Products round to the nearest step, with ties away from zero, and saturate. Sums wrap.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Unit32 {
    bits: i32,
}

fixed_point!(Unit32: i32 as fixed::types::I2F30);
lane_word!(
    Unit32,
    |word| Self::from_bits(word as i32),
    |value| value.bits as u32
);

pub(super) const UNIT_FRACTION: u32 = Unit32::FRACTION_BITS;
pub(super) const UNIT_ONE: u32 = 1 << UNIT_FRACTION;
/// How many more fraction bits it has than a `Fixed32`.
const EXTRA_BITS: u32 = UNIT_FRACTION - Fixed32::FRACTION_BITS;

#[lanewise]
impl<I: Isa> Varying<Unit32, I> {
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

    /// The same value, which saturates outside the range.
    pub fn from_fixed(value: Varying<Fixed32, I>) -> Self {
        Self::from_bits(saturate(value.to_bits(), EXTRA_BITS))
    }

    /// The nearest `Fixed32`, with ties away from zero.
    pub fn to_fixed(self) -> Varying<Fixed32, I> {
        let rounded = self
            .0
            .magnitude()
            .wrapping_add(Word::splat(1 << (EXTRA_BITS - 1)));
        Varying((rounded >> EXTRA_BITS).with_sign_of(self.0))
    }

    /// The value without its sign. `MIN` wraps to itself.
    pub fn abs(self) -> Self {
        Self(self.0.magnitude())
    }
}

operators! {
    a: Unit32 + b: Unit32 => Varying(a.0.wrapping_add(b.0));
    a: Unit32 - b: Unit32 => Varying(a.0.wrapping_sub(b.0));
    a: Unit32 * b: Unit32 => {
        let product = Long::product_signed(a.0, b.0);
        Varying(product.to_nearest(UNIT_FRACTION).saturate(UNIT_FRACTION))
    };
    -a: Unit32 => Varying(a.0.wrapping_neg());
    a: Unit32 < b => a.0.less_signed(b.0);
}
