//! Sine, cosine and arctangent of binary angles, by series. All are exact on the axes, and exactly
//! odd or even.

use std::f64::consts::{FRAC_PI_4, PI, SQRT_2};

use super::series::{alternating, taylor};
use crate::lanes::{Isa, Long, Word};

const EIGHTH_TURN: u32 = 1 << 29;
const QUARTER_TURN: u32 = 1 << 30;
const HALF_TURN: u32 = 1 << 31;

/// Enough terms for a `Fixed32`.
pub(super) const COARSE: usize = 4;
/// Enough terms for a `Unit32`.
pub(super) const FINE: usize = 6;

/// In eighths of a turn, with 31 fraction bits.
const SINE: [u32; FINE] = taylor(FRAC_PI_4, 1, 2, 31);
const COSINE: [u32; FINE] = taylor(FRAC_PI_4, 0, 2, 31);

/// The sine and the cosine, with 30 fraction bits.
#[inline(always)]
pub(super) fn sin_cos<const TERMS: usize, I: Isa>(angle: Word<I>) -> (Word<I>, Word<I>) {
    let size = angle.magnitude();
    let past_right_angle = Word::splat(QUARTER_TURN).less(size);
    let acute = size.min(Word::splat(HALF_TURN).wrapping_sub(size));
    let steep = Word::splat(EIGHTH_TURN).less_signed(acute);
    let x = acute.min(Word::splat(QUARTER_TURN).wrapping_sub(acute)) << 2;

    let square = Long::product(x, x).round_ties_up(31);
    let sine = Long::product(x, alternating(&SINE[..TERMS], square, 31)).round_ties_up(32);
    let cosine = alternating(&COSINE[..TERMS], square, 31) >> 1;
    (
        Word::select(steep, cosine, sine).with_sign_of(angle),
        Word::select(steep, sine, cosine).negate_where(past_right_angle),
    )
}

/// Radians of the arctangent's series, as binary angles.
const ARCTANGENT: [u32; 7] = {
    let mut terms = [0; 7];
    let mut index = 0;
    while index < terms.len() {
        terms[index] = (HALF_TURN as f64 / PI / (2 * index + 1) as f64 + 0.5) as u32;
        index += 1;
    }
    terms
};

/// With 32 fraction bits.
const TAN_SIXTEENTH_TURN: u32 = ((SQRT_2 - 1.0) * (1u64 << 32) as f64) as u32;
/// As many fraction bits as keep the dividend of a slope in range for `Long::quotient`.
const SLOPE_FRACTION: u32 = 20;

/// The binary angle of the signed point `(x, y)`. The origin gives zero.
#[inline(always)]
pub(super) fn atan2<I: Isa>(y: Word<I>, x: Word<I>) -> Word<I> {
    let height = y.magnitude();
    let width = x.magnitude();
    let short = height.min(width);
    let long = height.max(width).max(Word::splat(1));

    // Measuring from the diagonal, when that is nearer, keeps the slope small for the series.
    let diagonal = Long::product(long, Word::splat(TAN_SIXTEENTH_TURN))
        .high()
        .less(short);
    let rise = Word::select(diagonal, long.wrapping_sub(short), short);
    let run = Long::unsigned(long) + Long::unsigned(short.only(diagonal));
    let slope = Long::product(rise, Word::splat(1 << SLOPE_FRACTION)).quotient(run)
        << (32 - SLOPE_FRACTION);
    let square = Long::product(slope, slope).high();
    let angle = Long::product(slope, alternating(&ARCTANGENT, square, 32)).high();

    let angle = Word::select(
        diagonal,
        Word::splat(EIGHTH_TURN).wrapping_sub(angle),
        angle,
    );
    let angle = Word::select(
        width.less(height),
        Word::splat(QUARTER_TURN).wrapping_sub(angle),
        angle,
    );
    let angle = Word::select(
        x.is_negative(),
        Word::splat(HALF_TURN).wrapping_sub(angle),
        angle,
    );
    angle.negate_where(y.is_negative())
}
