//! Scales three or four words to unit length, with 30 fraction bits. The relative error does not
//! depend on the length, and zero stays zero.

use super::unit32::{UNIT_FRACTION, UNIT_ONE};
use crate::lanes::{Isa, Long, Word};

/// The unit vector, whose length is at most one, and short of it by under 2^-21.
#[inline(always)]
pub(super) fn rough_unit<const N: usize, I: Isa>(vector: [Word<I>; N]) -> [Word<I>; N] {
    let mut parts = vector;
    let mut all_bits = Word::splat(1);
    for part in &mut parts {
        *part = part.magnitude();
        all_bits = all_bits | *part;
    }
    // The largest part now fills its word, and its top 24 bits keep the root exact.
    let shift = all_bits.leading_zeros();
    let mut squares = Long::splat(0);
    for part in &mut parts {
        *part = *part << shift;
        squares = squares + Long::product(*part >> 8, *part >> 8);
    }
    // Makes up for the dropped bits and the root's rounding, so that the length is never too short.
    let length = squares.small_root().wrapping_add(Word::splat(3));
    let reciprocal = Long::splat(1 << 50).quotient(Long::unsigned(length));
    for (part, sign) in parts.iter_mut().zip(&vector) {
        *part = Long::product(*part, reciprocal)
            .floor(50 + 8 - UNIT_FRACTION)
            .with_sign_of(*sign);
    }
    parts
}

/// The unit vector, with each part within 2^-28.
#[inline(always)]
pub(super) fn unit<const N: usize, I: Isa>(vector: [Word<I>; N]) -> [Word<I>; N] {
    refine(rough_unit(vector))
}

/// One step of Newton's method toward unit length, which squares a small error in it.
#[inline(always)]
pub(super) fn refine<const N: usize, I: Isa>(mut vector: [Word<I>; N]) -> [Word<I>; N] {
    let half_square = dot(&vector, &vector).round_ties_up(UNIT_FRACTION + 1);
    let scale = Word::splat(UNIT_ONE / 2 * 3).wrapping_sub(half_square);
    for part in &mut vector {
        *part = Long::product_signed(*part, scale).round(UNIT_FRACTION);
    }
    vector
}

#[inline(always)]
pub(super) fn dot<const N: usize, I: Isa>(a: &[Word<I>; N], b: &[Word<I>; N]) -> Long<I> {
    let mut sum = Long::product_signed(a[0], b[0]);
    for index in 1..N {
        sum = sum + Long::product_signed(a[index], b[index]);
    }
    sum
}
