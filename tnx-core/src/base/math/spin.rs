//! Turns a rotation by an angular velocity. Which formula a lane takes depends on that lane alone,
//! and for a constant velocity the compiler reduces the whole step to four constants.

use tnx_macros::lanewise;

use super::{
    Dt, Quat, TICK_RATE, Vec3,
    angle::TWO_OVER_PI,
    dt::TICK_BITS,
    fixed32::FRACTION,
    quat::{about, hamilton, parts, quaternion},
    series::{alternating, taylor},
    unit_vector::{dot, refine, unit},
    unit32::{UNIT_FRACTION, UNIT_ONE},
    vec3::words,
};
use crate::lanes::{Isa, Long, Varying, Word};

/// The fraction bits of `velocity * ticks`, read as half the angle turned.
const HALF_ANGLE_FRACTION: u32 = FRACTION + TICK_BITS + 1;
/// While each part of the half angle is under 1/16 of a radian, short series are exact to a step.
const SLOW_LIMIT: u32 = 1 << (HALF_ANGLE_FRACTION - 4);
/// `(1 - sin(h) / h) / h²` and `(1 - cos(h)) / h²`, with 32 fraction bits.
const SINE_DEFICIT: [u32; 2] = taylor(1.0, 3, 2, 32);
const COSINE_DEFICIT: [u32; 3] = taylor(1.0, 2, 2, 32);

#[lanewise]
impl<I: Isa> Varying<Quat, I> {
    /// The rotation about `v` by its length in radians. Each component is within 8 steps, plus 2
    /// for each radian.
    pub fn from_scaled_axis(v: Varying<Vec3, I>) -> Self {
        Self::turn(v, Word::splat(TICK_RATE))
    }

    /// Turns for `dt` at `angular_velocity`: radians a second, about the world's axes.
    ///
    /// Each call adds an error of at most 3 steps to a component while the turn is under 1/8 of a
    /// radian about each axis, and beyond that as much as [`from_scaled_axis`](Self::from_scaled_axis)
    /// does. About one call in 64 restores unit length, so a rotation can spin for ever. Zero
    /// velocity changes no bit.
    pub fn integrate(self, angular_velocity: Varying<Vec3, I>, dt: Varying<Dt, I>) -> Self {
        let step = Self::turn(angular_velocity, dt.ticks().0);
        let [x, y, z, w] = hamilton(step, self);
        let turned = quaternion([
            x.round_ties_up(UNIT_FRACTION),
            y.round_ties_up(UNIT_FRACTION),
            z.round_ties_up(UNIT_FRACTION),
            w.round_ties_up(UNIT_FRACTION),
        ]);
        if !dt.renormalizes.0.any() {
            return turned;
        }
        std::hint::cold_path();
        let due = dt.renormalizes.0 & !step.equals(Self::splat(Quat::IDENTITY));
        Self::select(due, quaternion(refine(parts(turned))), turned)
    }

    /// The rotation that `velocity` makes in `ticks`.
    fn turn(velocity: Varying<Vec3, I>, ticks: Word<I>) -> Self {
        let [x, y, z] = words(velocity.abs());
        let largest = Long::product(x.max(y).max(z), ticks);
        let slow = largest.high().is_zero() & largest.low().less(Word::splat(SLOW_LIMIT));
        let slow_turn = Self::slow_turn(velocity, ticks);
        if slow.is_full() {
            return slow_turn;
        }
        std::hint::cold_path();
        Self::select(slow, slow_turn, Self::fast_turn(velocity, ticks))
    }

    /// Needs no root and no division: the half angle is exact, and the series are in its square.
    fn slow_turn(velocity: Varying<Vec3, I>, ticks: Word<I>) -> Self {
        let scale = ticks << (UNIT_FRACTION - HALF_ANGLE_FRACTION);
        let [x, y, z] = words(velocity);
        let mut half = [
            x.wrapping_mul(scale),
            y.wrapping_mul(scale),
            z.wrapping_mul(scale),
        ];
        let square = dot(&half, &half).round_ties_up(2 * UNIT_FRACTION - 32);
        let sine_deficit = Long::product(square, alternating(&SINE_DEFICIT, square, 32)).high();
        for part in &mut half {
            *part = part.wrapping_sub(Long::product_signed(*part, sine_deficit).round(32));
        }
        let cosine_deficit = Long::product(square, alternating(&COSINE_DEFICIT, square, 32)).high();
        let cosine_deficit = cosine_deficit.wrapping_add(Word::splat(2)) >> (32 - UNIT_FRACTION);
        quaternion([
            half[0],
            half[1],
            half[2],
            Word::splat(UNIT_ONE).wrapping_sub(cosine_deficit),
        ])
    }

    fn fast_turn(velocity: Varying<Vec3, I>, ticks: Word<I>) -> Self {
        // `speed` has 44 fraction bits of radians, so times 2/π it has 46 of turns. A tick is 2^-9
        // seconds, half an angle is one more bit, and a binary angle keeps 32.
        const EXTRA_BITS: u32 = FRACTION + UNIT_FRACTION + 2 + TICK_BITS + 1 - 32;
        let axis = unit(words(velocity));
        let speed = dot(&axis, &words(velocity));
        let factor = Word::splat(TWO_OVER_PI[0]);
        let turns = Long::product(speed.high(), factor)
            + Long::unsigned(Long::product(speed.low(), factor).high());
        let half_angle = Long::product(turns.low(), ticks)
            .round_ties_up(EXTRA_BITS)
            .wrapping_add(turns.high().wrapping_mul(ticks) << (32 - EXTRA_BITS));
        about(axis, half_angle)
    }
}
