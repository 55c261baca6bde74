//! The time step. A tick's share of a slow rate is less than a step, so it is dithered by the tick
//! number, which keeps the sum over any second exact.

use std::f64::consts::{LN_2, LOG2_E};

use tnx_macros::lanewise;

use super::{
    Angle, Fixed32, TurnRate, Vec3,
    fixed32::FRACTION,
    operators::operators,
    series::{alternating, taylor},
    vec3::vector,
};
use crate::lanes::{Isa, Long, Varying, Word, lane_struct};

/// How many ticks the simulation runs in a second.
pub const TICK_RATE: u32 = 512;

pub(super) const TICK_BITS: u32 = TICK_RATE.ilog2();

/// The time since a hook last ran. Multiply a rate per second by it.
///
/// Over any 512 ticks in a row, `v * dt` adds up to exactly `v`, however small `v` is, and each
/// tick's share is within a step. `-v * dt` is exactly `-(v * dt)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dt {
    ticks: u32,
    dither: u32,
    renormalizes: bool,
}

lane_struct!(Dt in DtLanes { 0: ticks: u32, 1: dither: u32, 2: pub(super) renormalizes: bool });

impl Dt {
    /// A step of `ticks` ticks. `phase` counts such steps.
    #[inline(always)]
    pub const fn new(ticks: u32, phase: u64) -> Self {
        Self {
            ticks,
            dither: (phase as u32).reverse_bits() >> (32 - TICK_BITS),
            // One phase in 64, spread by the golden ratio: with every 64th, a hook that turns only
            // on odd ticks would miss them all.
            renormalizes: (phase as u32).wrapping_mul(0x9E37_79B9) >> 26 == 0,
        }
    }
}

/// `1 - 2^-x`, divided by `x`, with 32 fraction bits.
const HALVING: [u32; 10] = taylor(LN_2, 1, 1, 32);

#[lanewise]
impl<I: Isa> Varying<Dt, I> {
    /// The step in ticks.
    pub fn ticks(self) -> Varying<u32, I> {
        self.ticks
    }

    /// The step in seconds, exactly. A product with this truncates slow rates to nothing, so prefer
    /// one with the `Dt` itself.
    pub fn seconds(self) -> Varying<Fixed32, I> {
        Varying(self.ticks.0 << (FRACTION - TICK_BITS))
    }

    fn dither(self) -> Word<I> {
        self.dither.0 & Word::splat(TICK_RATE - 1)
    }

    /// This step's share of a signed rate per second.
    fn share(self, rate: Word<I>) -> Word<I> {
        if self.ticks.0.equals(Word::splat(1)).is_full() {
            return (rate.magnitude().wrapping_add(self.dither()) >> TICK_BITS).with_sign_of(rate);
        }
        let size = Long::product(rate.magnitude(), self.ticks.0) + Long::unsigned(self.dither());
        // Up to a second, which is all that a hook can get, it cannot overflow.
        size.floor(TICK_BITS).with_sign_of(rate)
    }

    /// This step's share of a rate of turn. Whole turns drop out.
    fn turn(self, rate: Varying<TurnRate, I>) -> Word<I> {
        let [low, high] = rate.abs().to_bits().0;
        let size = Long::product(low, self.ticks.0) + Long::unsigned(self.dither());
        let turns = high.wrapping_mul(self.ticks.0) << (32 - TICK_BITS);
        (size.floor(TICK_BITS).wrapping_add(turns)).negate_where(rate.to_bits().0[1].is_negative())
    }

    /// `1 - exp(-rate * seconds)`, with 32 fraction bits.
    fn loss(self, rate: Varying<Fixed32, I>) -> Word<I> {
        const EXPONENT_FRACTION: u32 = FRACTION + TICK_BITS;
        // Leaves under 2^-31 of any value, and stays under 32 halvings.
        const LARGEST_EXPONENT: u32 = 22 << EXPONENT_FRACTION;
        const HALVINGS_PER_UNIT: u32 = (LOG2_E * (1u64 << 31) as f64 + 0.5) as u32;

        let exponent = Long::product(rate.0.max_signed(Word::zero()), self.ticks.0);
        let exponent = (exponent.low() | Word::splat(u32::MAX).only(!exponent.high().is_zero()))
            .min(Word::splat(LARGEST_EXPONENT));
        let halvings = Long::product(exponent, Word::splat(HALVINGS_PER_UNIT));
        let whole = halvings.high() >> (EXPONENT_FRACTION - 1);
        let part = halvings.floor(EXPONENT_FRACTION - 1);
        !(!Long::product(part, alternating(&HALVING, part, 32)).round_ties_up(32) >> whole)
    }

    /// Takes the fraction `loss` off a signed value.
    fn reduce(self, value: Word<I>, loss: Word<I>) -> Word<I> {
        // The low bits are set so that, once a second, even the smallest loss rounds up to a step.
        let dither = (self.dither() << (32 - TICK_BITS)) | Word::splat(u32::MAX >> TICK_BITS);
        let lost = (Long::product(value.magnitude(), loss) + Long::unsigned(dither)).high();
        value.wrapping_sub(lost.with_sign_of(value))
    }
}

#[lanewise]
impl<I: Isa> Varying<Fixed32, I> {
    /// Decays toward zero: `self * exp(-rate_per_second * seconds)`, within a step plus
    /// `self / 2^30`.
    ///
    /// The rounding is dithered, so any positive rate reaches zero, and none overshoots. A negative
    /// rate counts as zero.
    pub fn damp(self, rate_per_second: Self, dt: Varying<Dt, I>) -> Self {
        Self(dt.reduce(self.0, dt.loss(rate_per_second)))
    }
}

#[lanewise]
impl<I: Isa> Varying<Vec3, I> {
    /// [`Fixed32::damp`] on each component.
    pub fn damp(self, rate_per_second: Varying<Fixed32, I>, dt: Varying<Dt, I>) -> Self {
        let loss = dt.loss(rate_per_second);
        vector(
            Varying(dt.reduce(self.x.0, loss)),
            Varying(dt.reduce(self.y.0, loss)),
            Varying(dt.reduce(self.z.0, loss)),
        )
    }
}

operators! {
    rate: Fixed32 * dt: Dt => Varying(dt.share(rate.0));
    rate: TurnRate * dt: Dt -> Angle => Varying(dt.turn(rate));
    rate: Vec3 * dt: Dt => vector(rate.x * dt, rate.y * dt, rate.z * dt);
    dt: Dt * rate: Fixed32 -> Fixed32 => rate * dt;
    dt: Dt * rate: TurnRate -> Angle => rate * dt;
    dt: Dt * rate: Vec3 -> Vec3 => rate * dt;
}
