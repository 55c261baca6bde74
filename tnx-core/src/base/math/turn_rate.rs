//! Angles per second, which unlike angles do not wrap.

use std::fmt;

use tnx_macros::lanewise;

use super::{
    Angle, Fixed32,
    angle::{DEGREE_STEP, TWO_OVER_PI, steps_of_degrees, steps_of_radians},
    fixed32::FRACTION,
    operators::operators,
};
use crate::lanes::{Isa, Long, Mask, OrderedLanes, Varying, Word, lane_struct, ops, saturate};

/// A rate of turn. Times a [`Dt`](super::Dt) it is an [`Angle`], and any 512 ticks add up to exactly
/// a second's turn.
///
/// It has the steps of an `Angle`. All its arithmetic saturates, at 32,768 turns a second.
///
/// ```
/// use tnx_core::{Angle, Dt, TurnRate, fx};
///
/// const SPIN: TurnRate = TurnRate::from_degrees(fx!(270));
///
/// fn turn(heading: Angle, dt: Dt) -> Angle {
///     heading + SPIN * dt
/// }
///
/// assert_eq!((SPIN * 2).to_degrees(), fx!(540));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Debug)]
#[debug("TurnRate({:.8}°/s)", self.bits as f64 * 360.0 / (1u64 << 32) as f64)]
#[repr(transparent)]
pub struct TurnRate {
    bits: i64,
}

lane_struct!(TurnRate in TurnRateLanes { 0: bits: i64 });

const LIMIT: i64 = 1 << 47;

impl TurnRate {
    /// No turning.
    pub const ZERO: Self = Self::from_bits(0);

    /// The rate of `bits / 2^32` turns a second.
    #[inline(always)]
    pub const fn from_bits(bits: i64) -> Self {
        Self { bits }
    }

    /// The rate in steps of `1 / 2^32` turns a second.
    #[inline(always)]
    pub const fn to_bits(self) -> i64 {
        self.bits
    }

    /// The nearest rate to so many degrees a second.
    #[inline]
    pub const fn from_degrees(degrees: Fixed32) -> Self {
        Self::from_bits(steps_of_degrees(degrees))
    }

    /// So many radians a second, within a step.
    #[inline]
    pub const fn from_radians(radians: Fixed32) -> Self {
        Self::from_bits(steps_of_radians(radians))
    }

    /// The rate that covers `angle` in a second, the short way round.
    #[inline]
    pub const fn from_angle(angle: Angle) -> Self {
        Self::from_bits(angle.to_bits() as i32 as i64)
    }
}

#[lanewise]
impl<I: Isa> Varying<TurnRate, I> {
    /// The rate of `bits / 2^32` turns a second.
    #[plain_by_hand]
    pub fn from_bits(bits: Varying<i64, I>) -> Self {
        Self(TurnRateLanes { bits })
    }

    /// The rate in steps of `1 / 2^32` turns a second.
    #[plain_by_hand]
    pub fn to_bits(self) -> Varying<i64, I> {
        self.bits
    }

    /// The nearest rate to so many degrees a second.
    #[plain_by_hand]
    pub fn from_degrees(degrees: Varying<Fixed32, I>) -> Self {
        let denominator = DEGREE_STEP.1 as i64;
        let size = Long::product(degrees.0.magnitude(), Word::splat(DEGREE_STEP.0));
        let size = size + Long::splat(denominator / 2);
        let low = size.quotient(Long::splat(denominator));
        let high = size.quotient(Long::splat(denominator << 32));
        Self::from_bits(Varying([low, high])).negate_where(degrees.0.is_negative())
    }

    /// So many radians a second, within a step.
    #[plain_by_hand]
    pub fn from_radians(radians: Varying<Fixed32, I>) -> Self {
        let size = radians.0.magnitude();
        let fine = Long::product(size, Word::splat(TWO_OVER_PI[1])).high();
        let turns = Long::product(size, Word::splat(TWO_OVER_PI[0])) + Long::unsigned(fine);
        let turns = turns + Long::splat(1 << 15);
        Self::from_bits(Varying([turns.floor(16), turns.high() >> 16]))
            .negate_where(radians.0.is_negative())
    }

    /// The rate that covers `angle` in a second, the short way round.
    #[plain_by_hand]
    pub fn from_angle(angle: Varying<Angle, I>) -> Self {
        Self::from_bits(Varying([angle.0, angle.0.shr_signed(31)]))
    }

    /// The nearest number of degrees a second, saturated.
    pub fn to_degrees(self) -> Varying<Fixed32, I> {
        self.in_units(360 << (FRACTION + 8), 8)
    }

    /// The radians a second, within a step, and saturated.
    pub fn to_radians(self) -> Varying<Fixed32, I> {
        const TURN: u32 = (std::f64::consts::TAU * (1 << (FRACTION + 15)) as f64 + 0.5) as u32;
        self.in_units(TURN, 15)
    }

    /// The rate without its sign.
    pub fn abs(self) -> Self {
        self.negate_where(self.is_negative())
    }

    /// The lesser rate.
    pub fn min(self, other: Self) -> Self {
        Self::select(TurnRate::less(other, self), other, self)
    }

    /// The greater rate.
    pub fn max(self, other: Self) -> Self {
        Self::select(TurnRate::less(self, other), other, self)
    }

    /// The nearest rate from `min` to `max`. If they are the wrong way round, `max`.
    pub fn clamp(self, min: Self, max: Self) -> Self {
        self.max(min).min(max)
    }

    fn is_negative(self) -> Mask<I> {
        self.bits.0[1].is_negative()
    }

    fn negate_where(self, mask: Mask<I>) -> Self {
        Self::select(mask, Self::from_bits(-self.bits), self)
    }

    fn limited(self) -> Self {
        let limit = Self::splat(TurnRate::from_bits(LIMIT));
        self.clamp(-limit, limit)
    }

    /// `turn` is one turn in those units, with `extra` more fraction bits than the result.
    fn in_units(self, turn: u32, extra: u32) -> Varying<Fixed32, I> {
        let [low, high] = self.limited().abs().bits.0;
        let part = Long::unsigned(Long::product(low, Word::splat(turn)).high());
        let size = Long::product(high, Word::splat(turn)) + part + Long::splat(1 << (extra - 1));
        let size = Self::from_bits(Varying([size.floor(extra), size.high() >> extra]));
        Varying::<Fixed32, I>::from_bits(saturate(size.negate_where(self.is_negative()).bits, 0))
    }

    /// `self * factor / 2^shift`, truncated. `shift` is below 16.
    fn scaled(self, factor: Word<I>, shift: u32) -> Self {
        let [low, high] = self.limited().abs().bits.0;
        let low = Long::product(low, factor.magnitude());
        let high = Long::product(high, factor.magnitude());
        // Anything from this on is past the limit, and would pass 64 bits.
        let is_far = high.high().is_nonzero() | Word::splat(1 << 30).less(high.low());
        let high = Word::select(is_far, Word::splat(1 << 30), high.low());
        let high = low.high().wrapping_add(high);
        let high = Word::select(high.is_negative(), Word::splat(1 << 30), high);
        let sum = Varying::<u64, I>([low.low(), high]) >> shift;
        let size = Self::from_bits(ops::cast(Mask::all(), sum));
        (size.limited()).negate_where(self.is_negative() ^ factor.is_negative())
    }
}

operators! {
    a: TurnRate + b: TurnRate => Varying::<TurnRate, I>::from_bits(a.bits + b.bits).limited();
    a: TurnRate - b: TurnRate => Varying::<TurnRate, I>::from_bits(a.bits - b.bits).limited();
    a: TurnRate * b: Fixed32 => a.scaled(b.0, FRACTION);
    a: TurnRate * b: i32 => a.scaled(b.0, 0);
    a: Fixed32 * b: TurnRate -> TurnRate => b * a;
    a: i32 * b: TurnRate -> TurnRate => b * a;
    a: TurnRate / b: i32 => {
        let [low, high] = a.limited().abs().bits.0;
        let size = Long::join(low, high);
        let divisor = b.0.magnitude().max(Word::splat(1));
        let low = size.quotient(Long::unsigned(divisor)).only(!b.0.is_zero());
        let high = Long::unsigned(high).quotient(Long::unsigned(divisor)).only(!b.0.is_zero());
        Varying::<TurnRate, I>::from_bits(Varying([low, high]))
            .negate_where(a.is_negative() ^ b.0.is_negative())
    };
    -a: TurnRate => Varying::<TurnRate, I>::from_bits(-a.bits);
    a: TurnRate < b => i64::less(a.bits, b.bits);
}

impl fmt::Display for TurnRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_degrees(), f)?;
        f.write_str("°/s")
    }
}
