//! Binary angles, where wrapping is simply going round, and trigonometry in radians on top of them.

use std::{f64::consts::PI, fmt};

use tnx_macros::lanewise;

use super::{
    Fixed32, Unit32,
    fixed32::{FRACTION, divide_by_integer},
    operators::operators,
    trigonometry::{COARSE, atan2, sin_cos},
};
use crate::lanes::{Isa, Long, Varying, Word, lane_word};

/// An angle, as a 32-bit fraction of a turn. Sums wrap round the circle exactly.
///
/// Where a sign matters (scaling, conversion to degrees or radians) it runs from minus half a turn to
/// just under half a turn. An angle per second is a [`TurnRate`](super::TurnRate).
///
/// ```
/// use tnx_core::{Angle, fx};
///
/// let heading = Angle::from_degrees(fx!(300)) + Angle::QUARTER_TURN;
/// assert_eq!((heading.to_degrees(), heading.sin()), (fx!(30), fx!(0.5)));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, derive_more::Debug)]
// Eight decimals tell any two angles apart.
#[debug("Angle({:.8}°)", self.bits as i32 as f64 * 360.0 / (1u64 << 32) as f64)]
#[repr(transparent)]
pub struct Angle {
    bits: u32,
}

lane_word!(Angle, |word| Self::from_bits(word), |value| value.bits);

/// 2/π with 64 fraction bits, as its high and low words.
pub(super) const TWO_OVER_PI: [u32; 2] = [0xA2F9_836E, 0x4E44_1529];
/// A step of a `Fixed32` in degrees is this fraction of the steps of an angle: 2^18 / 360.
pub(super) const DEGREE_STEP: (u32, u32) = (1 << 15, 45);

impl Angle {
    /// No turn.
    pub const ZERO: Self = Self::from_bits(0);
    /// 90°.
    pub const QUARTER_TURN: Self = Self::from_bits(1 << 30);
    /// 180°, which reads as -180°.
    pub const HALF_TURN: Self = Self::from_bits(1 << 31);

    /// The angle of `bits / 2^32` turns.
    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self { bits }
    }

    /// The angle in steps of `1 / 2^32` turns.
    #[inline(always)]
    pub const fn to_bits(self) -> u32 {
        self.bits
    }

    /// The nearest angle to any number of degrees.
    #[inline]
    pub const fn from_degrees(degrees: Fixed32) -> Self {
        Self::from_bits(steps_of_degrees(degrees) as u32)
    }

    /// The angle of any number of radians, within one step of an angle.
    #[inline]
    pub const fn from_radians(radians: Fixed32) -> Self {
        Self::from_bits(steps_of_radians(radians) as u32)
    }
}

/// The steps of an angle, before they wrap.
#[inline]
pub(super) const fn steps_of_degrees(degrees: Fixed32) -> i64 {
    let numerator = DEGREE_STEP.0 as i64;
    let denominator = DEGREE_STEP.1 as i64;
    let steps = degrees.to_bits() as i64;
    (steps.abs() * numerator + denominator / 2) / denominator * steps.signum()
}

#[inline]
pub(super) const fn steps_of_radians(radians: Fixed32) -> i64 {
    let size = radians.to_bits().unsigned_abs() as u64;
    let turns = size * TWO_OVER_PI[0] as u64 + ((size * TWO_OVER_PI[1] as u64) >> 32);
    ((turns + (1 << 15)) >> 16) as i64 * radians.to_bits().signum() as i64
}

#[lanewise]
impl<I: Isa> Varying<Angle, I> {
    /// The angle of `bits / 2^32` turns.
    #[plain_by_hand]
    pub fn from_bits(bits: Varying<u32, I>) -> Self {
        Self(bits.0)
    }

    /// The angle in steps of `1 / 2^32` turns.
    #[plain_by_hand]
    pub fn to_bits(self) -> Varying<u32, I> {
        Varying(self.0)
    }

    /// The nearest angle to any number of degrees.
    #[plain_by_hand]
    pub fn from_degrees(degrees: Varying<Fixed32, I>) -> Self {
        let denominator = DEGREE_STEP.1 as i64;
        let size = Long::product(degrees.0.magnitude(), Word::splat(DEGREE_STEP.0));
        let size = (size + Long::splat(denominator / 2)).quotient(Long::splat(denominator));
        Self(size.with_sign_of(degrees.0))
    }

    /// The angle of any number of radians, within one step of an angle.
    #[plain_by_hand]
    pub fn from_radians(radians: Varying<Fixed32, I>) -> Self {
        let size = radians.0.magnitude();
        let fine = Long::product(size, Word::splat(TWO_OVER_PI[1])).high();
        let turns = Long::product(size, Word::splat(TWO_OVER_PI[0])) + Long::unsigned(fine);
        Self(turns.round_ties_up(16).with_sign_of(radians.0))
    }

    /// The nearest number of degrees, from -180 to 180.
    pub fn to_degrees(self) -> Varying<Fixed32, I> {
        Varying(Long::product_signed(self.0, Word::splat(360 << FRACTION)).round(32))
    }

    /// The number of radians, from -π to π, within 0.51 of a step.
    pub fn to_radians(self) -> Varying<Fixed32, I> {
        // A turn in radians, with twelve more fraction bits than the result.
        const TURN: u32 = (2.0 * PI * (1 << (FRACTION + 12)) as f64 + 0.5) as u32;
        let fine = Long::product(self.0.magnitude(), Word::splat(TURN)).high();
        Varying((fine.wrapping_add(Word::splat(1 << 11)) >> 12).with_sign_of(self.0))
    }

    /// The sine and the cosine, each within 0.56 of a step, and exact at multiples of 90°.
    pub fn sin_cos(self) -> Varying<(Fixed32, Fixed32), I> {
        let (sine, cosine) = sin_cos::<COARSE, I>(self.0);
        Varying((
            Varying::<Unit32, I>(sine).to_fixed(),
            Varying::<Unit32, I>(cosine).to_fixed(),
        ))
    }

    /// The sine, within 0.56 of a step.
    pub fn sin(self) -> Varying<Fixed32, I> {
        self.sin_cos().0.0
    }

    /// The cosine, within 0.56 of a step.
    pub fn cos(self) -> Varying<Fixed32, I> {
        self.sin_cos().0.1
    }

    /// The angle from the X axis to the point `(x, y)`, within 1.2e-6 radians, and exact on the
    /// axes and diagonals. The origin gives zero.
    pub fn atan2(y: Varying<Fixed32, I>, x: Varying<Fixed32, I>) -> Self {
        Self(atan2(y.0, x.0))
    }

    /// Turns toward `to` the short way round, by the fraction `t`.
    pub fn lerp(self, to: Self, t: Varying<Fixed32, I>) -> Self {
        self + (to - self) * t
    }
}

#[lanewise]
impl<I: Isa> Varying<Fixed32, I> {
    /// The sine and the cosine of any number of radians, each within 0.56 of a step.
    pub fn sin_cos(self) -> Varying<(Fixed32, Fixed32), I> {
        Varying::<Angle, I>::from_radians(self).sin_cos()
    }

    /// The sine of any number of radians, within 0.56 of a step.
    pub fn sin(self) -> Self {
        self.sin_cos().0.0
    }

    /// The cosine of any number of radians, within 0.56 of a step.
    pub fn cos(self) -> Self {
        self.sin_cos().0.1
    }

    /// The radians from the X axis to the point `(x, self)`, from -π to π, within 0.53 of a step.
    /// The origin gives zero.
    pub fn atan2(self, x: Self) -> Self {
        // Half a turn reads as negative, so the sign comes from `self` instead.
        let size = Varying::<Angle, I>::atan2(self, x).to_radians().abs();
        Self(size.0.negate_where(self.0.is_negative()))
    }
}

operators! {
    a: Angle + b: Angle => Varying(a.0.wrapping_add(b.0));
    a: Angle - b: Angle => Varying(a.0.wrapping_sub(b.0));
    a: Angle * b: Fixed32 => Varying(a.0.scaled_product(b.0, FRACTION));
    a: Angle * b: i32 => Varying(a.0.wrapping_mul(b.0));
    a: Fixed32 * b: Angle -> Angle => b * a;
    a: i32 * b: Angle -> Angle => b * a;
    a: Angle / b: i32 => Varying(divide_by_integer(a.0, b.0));
    -a: Angle => Varying(a.0.wrapping_neg());
}

impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_degrees(), f)?;
        f.write_str("°")
    }
}
