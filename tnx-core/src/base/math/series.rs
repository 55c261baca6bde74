//! Alternating power series in unsigned fixed point. Terms shrink, so no partial sum is negative.

use crate::lanes::{Isa, Long, Word};

/// `terms[0] - x * (terms[1] - x * (...))`, where `x` has `fraction` fraction bits.
#[inline(always)]
pub(super) fn alternating<I: Isa>(terms: &[u32], x: Word<I>, fraction: u32) -> Word<I> {
    let mut index = terms.len() - 1;
    let mut sum = Word::splat(terms[index]);
    while index > 0 {
        index -= 1;
        sum = Word::splat(terms[index]).wrapping_sub(Long::product(sum, x).round_ties_up(fraction));
    }
    sum
}

/// `scale^n / n!` with `fraction` fraction bits, for `n = first, first + stride` and so on.
/// Floats are exactly specified in constants, so every build gets the same table.
pub(super) const fn taylor<const N: usize>(
    scale: f64,
    first: usize,
    stride: usize,
    fraction: u32,
) -> [u32; N] {
    let mut terms = [0; N];
    let mut term = (1u64 << fraction) as f64;
    let mut power = 0;
    let mut index = 0;
    while index < N {
        if power == first + index * stride {
            terms[index] = (term + 0.5) as u32;
            index += 1;
        }
        power += 1;
        term *= scale / power as f64;
    }
    terms
}
