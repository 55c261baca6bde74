//! 64 bits a lane, for products on their way back to a word. Sums and differences wrap.

use std::ops;

use super::{Isa, Mask, Word};

#[derive(Clone, Copy)]
pub(crate) struct Long<I: Isa>(I::Long);

impl<I: Isa> Long<I> {
    #[inline(always)]
    pub fn join(low: Word<I>, high: Word<I>) -> Self {
        Self(I::join(low.0, high.0))
    }

    #[inline(always)]
    pub fn splat(value: i64) -> Self {
        Self::join(Word::splat(value as u32), Word::splat((value >> 32) as u32))
    }

    #[inline(always)]
    pub fn unsigned(word: Word<I>) -> Self {
        Self::join(word, Word::zero())
    }

    #[inline(always)]
    pub fn product(a: Word<I>, b: Word<I>) -> Self {
        Self(I::product(a.0, b.0))
    }

    #[inline(always)]
    pub fn product_signed(a: Word<I>, b: Word<I>) -> Self {
        Self(I::product_signed(a.0, b.0))
    }

    #[inline(always)]
    pub fn low(self) -> Word<I> {
        self.floor(0)
    }

    #[inline(always)]
    pub fn high(self) -> Word<I> {
        self.floor(32)
    }

    /// The low word of `self / 2^shift`, rounded down. `shift` is at most 32.
    #[inline(always)]
    pub fn floor(self, shift: u32) -> Word<I> {
        Word(I::narrow(self.0, shift))
    }

    /// Makes a later `floor` of a signed value round toward zero.
    #[inline(always)]
    pub fn toward_zero(self, shift: u32) -> Self {
        Self(I::add_if_negative(self.0, (1 << shift) - 1))
    }

    /// Makes it round to the nearest, with ties away from zero.
    #[inline(always)]
    pub fn to_nearest(self, shift: u32) -> Self {
        Self(I::add_if_negative(self.0, -1)) + Self::splat(1 << (shift - 1))
    }

    /// The lanes in which `floor` is the whole of a signed value. `shift` is below 32.
    #[inline(always)]
    pub fn fits(self, shift: u32) -> Mask<I> {
        (self.high().shr_signed(shift)).equals(self.floor(shift).shr_signed(31))
    }

    /// As `floor`, but signed and saturated. `shift` is below 32.
    #[inline(always)]
    pub fn saturate(self, shift: u32) -> Word<I> {
        Word::select(self.fits(shift), self.floor(shift), self.high().extreme())
    }

    /// As `floor`, but to the nearest, with ties upward.
    #[inline(always)]
    pub fn round_ties_up(self, shift: u32) -> Word<I> {
        (self + Self::splat(1 << (shift - 1))).floor(shift)
    }

    /// As `floor`, but signed and to the nearest, with ties away from zero.
    #[inline(always)]
    pub fn round(self, shift: u32) -> Word<I> {
        self.to_nearest(shift).floor(shift)
    }

    /// The low word of the signed quotient, truncated. Both are under 2^51 in size, and `divisor`
    /// is not zero.
    #[inline(always)]
    pub fn quotient(self, divisor: Self) -> Word<I> {
        Word(I::quotient(self.0, divisor.0))
    }

    /// The square root, rounded down, of a value below 2^51.
    #[inline(always)]
    pub fn small_root(self) -> Word<I> {
        Word(I::root(self.0))
    }

    /// The square root, rounded down, of a value below 2^63.
    #[inline(always)]
    pub fn root(self) -> Word<I> {
        // The estimate is within one, so the signs of two remainders settle it.
        let estimate = Word(I::root(self.0));
        let next = estimate.wrapping_add(Word::splat(1));
        let estimate_too_big = (self - Self::product(estimate, estimate)).high() >> 31;
        let next_too_big = (self - Self::product(next, next)).high() >> 31;
        next.wrapping_sub(estimate_too_big)
            .wrapping_sub(next_too_big)
    }
}

impl<I: Isa> ops::Add for Long<I> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(I::long_add(self.0, other.0))
    }
}

impl<I: Isa> ops::Sub for Long<I> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(I::long_sub(self.0, other.0))
    }
}
