//! 32 bits a lane: one column's worth of a value.

use std::{fmt, ops};

use super::{Isa, Mask, isa::MAX_LANES};

/// 32 bits in each lane. Words are unsigned except to the methods that say `signed`. Shifts take
/// their count modulo 32.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Word<I: Isa>(pub(super) I::Word);

macro_rules! binary_methods {
    ($($(#[$doc:meta])* $visibility:vis $name:ident => $output:ident($raw:ident);)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name(self, other: Self) -> $output<I> {
            $output(I::$raw(self.0, other.0))
        }
    )*};
}

impl<I: Isa> Word<I> {
    /// The same word in every lane.
    #[inline(always)]
    pub fn splat(value: u32) -> Self {
        Self(I::splat(value))
    }

    /// Each lane's own number: 0, 1, 2 and so on.
    #[inline(always)]
    pub fn iota() -> Self {
        Self::load(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }

    /// Reads the first `I::LANES` words. Panics if there are fewer.
    #[inline(always)]
    pub fn load(from: &[u32]) -> Self {
        Self(I::load(from))
    }

    /// Writes the first `I::LANES` words. Panics if there are fewer.
    #[inline(always)]
    pub fn store(self, to: &mut [u32]) {
        I::store(self.0, to);
    }

    /// One lane's word. Panics if there is no such lane.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> u32 {
        self.to_array()[..I::LANES][lane]
    }

    /// Reads `table[index]` in each lane. An index past the end clamps, and an empty table gives
    /// zeros.
    #[inline(always)]
    pub fn gather(table: &[u32], index: Self) -> Self {
        Self(I::gather(table, index.0))
    }

    /// Moves the lanes of `bits` to the front, in order. The other lanes are arbitrary.
    #[inline(always)]
    pub(crate) fn compress(self, bits: u32) -> Self {
        Self(I::compress(bits, self.0))
    }

    /// Reads lanes from the `quarters` in turn. One lane takes word `first` of the first.
    #[inline(always)]
    pub(crate) fn load_quarters(quarters: [&[u32; 4]; 4], first: usize) -> Self {
        Self(I::load_quarters(quarters, first))
    }

    /// The least of the lanes.
    #[inline(always)]
    pub(crate) fn least(self) -> u32 {
        I::least(self.0)
    }

    /// Each lane's word, and zeros up to the most lanes that there can be.
    #[inline(always)]
    pub(crate) fn to_array(self) -> [u32; MAX_LANES] {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        words
    }

    /// Takes each lane from `if_set` or from `if_clear`.
    #[inline(always)]
    pub fn select(mask: Mask<I>, if_set: Self, if_clear: Self) -> Self {
        Self(I::select(mask.0, if_set.0, if_clear.0))
    }

    binary_methods! {
        /// The sum, modulo 2^32.
        pub wrapping_add => Word(add);
        /// The difference, modulo 2^32.
        pub wrapping_sub => Word(sub);
        /// The product, modulo 2^32.
        pub wrapping_mul => Word(mul);
        /// The lesser word.
        pub min => Word(min);
        /// The greater word.
        pub max => Word(max);
        /// The lesser word, read as `i32`.
        pub min_signed => Word(min_signed);
        /// The greater word, read as `i32`.
        pub max_signed => Word(max_signed);
        /// The lanes that are equal.
        pub equals => Mask(equal);
        /// The lanes where `self` is the lesser.
        pub less => Mask(less);
        /// The lanes where `self` is the lesser, read as `i32`.
        pub less_signed => Mask(less_signed);
        /// Negates `self` where `other` is negative. `self` must be zero where `other` is.
        pub(crate) with_sign_of => Word(with_sign);
    }

    /// The low word of the signed `self * other / 2^shift`, truncated toward zero.
    #[inline(always)]
    pub(crate) fn scaled_product(self, other: Self, shift: u32) -> Self {
        Self(I::scaled_product(self.0, other.0, shift))
    }

    /// The same, but saturated.
    #[inline(always)]
    pub(crate) fn saturating_product(self, other: Self, shift: u32) -> Self {
        Self(I::saturating_product(self.0, other.0, shift))
    }

    /// The lowest signed word where `self` is negative, and the highest elsewhere.
    #[inline(always)]
    pub(crate) fn extreme(self) -> Self {
        self.shr_signed(31) ^ Self::splat(i32::MAX as u32)
    }

    /// The size of a signed word, which always fits an unsigned one.
    #[inline(always)]
    pub(crate) fn magnitude(self) -> Self {
        Self(I::abs(self.0))
    }

    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self::splat(0)
    }

    /// One in the lanes of `mask`, and zero in the others.
    #[inline(always)]
    pub(crate) fn from_mask(mask: Mask<I>) -> Self {
        Self::splat(1).only(mask)
    }

    /// Zeroes the lanes outside `mask`.
    #[inline(always)]
    pub(crate) fn only(self, mask: Mask<I>) -> Self {
        Self(I::keep(mask.0, self.0))
    }

    #[inline(always)]
    pub(crate) fn is_zero(self) -> Mask<I> {
        self.equals(Self::zero())
    }

    /// One comparison, where `!is_zero()` would hide from LLVM that it undoes `from_mask`.
    #[inline(always)]
    pub(crate) fn is_nonzero(self) -> Mask<I> {
        Self::zero().less(self)
    }

    #[inline(always)]
    pub(crate) fn is_negative(self) -> Mask<I> {
        self.less_signed(Self::zero())
    }

    #[inline(always)]
    pub(crate) fn wrapping_neg(self) -> Self {
        Self::zero().wrapping_sub(self)
    }

    #[inline(always)]
    pub(crate) fn negate_where(self, mask: Mask<I>) -> Self {
        Self::select(mask, self.wrapping_neg(), self)
    }

    /// The distance between two signed words, which always fits an unsigned one.
    #[inline(always)]
    pub(crate) fn distance_signed(self, other: Self) -> Self {
        self.max_signed(other).wrapping_sub(self.min_signed(other))
    }

    /// The word that all lanes hold, if they agree. For a splat this is known when compiling.
    #[inline(always)]
    pub(crate) fn uniform(self) -> Option<u32> {
        let first = self.lane(0);
        self.equals(Self::splat(first)).is_full().then_some(first)
    }

    #[inline(always)]
    pub(crate) fn shr_signed(self, count: u32) -> Self {
        self.shr_signed_each(Self::splat(count))
    }

    #[inline(always)]
    pub(crate) fn shr_signed_each(self, count: Self) -> Self {
        Self(I::shr_signed(self.0, wrapped_count(count)))
    }

    #[inline(always)]
    pub(crate) fn leading_zeros(self) -> Self {
        Self(I::leading_zeros(self.0))
    }

    #[inline(always)]
    pub(crate) fn count_ones(self) -> Self {
        let two_bits = Self::splat(0x3333_3333);
        let pairs = self.wrapping_sub((self >> 1) & Self::splat(0x5555_5555));
        let nibbles = (pairs & two_bits).wrapping_add((pairs >> 2) & two_bits);
        let bytes = nibbles.wrapping_add(nibbles >> 4) & Self::splat(0x0F0F_0F0F);
        bytes.wrapping_mul(Self::splat(0x0101_0101)) >> 24
    }
}

/// Instruction sets disagree about shifts of 32 or more, so none reaches them.
#[inline(always)]
fn wrapped_count<I: Isa>(count: Word<I>) -> I::Word {
    I::and(count.0, I::splat(31))
}

macro_rules! word_operators {
    ($($trait:ident::$method:ident($other:ident: $type:ty) => $raw:ident($operand:expr);)*) => {$(
        impl<I: Isa> ops::$trait<$type> for Word<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                Self(I::$raw(self.0, $operand))
            }
        }
    )*};
}

word_operators! {
    BitAnd::bitand(other: Self) => and(other.0);
    BitOr::bitor(other: Self) => or(other.0);
    BitXor::bitxor(other: Self) => xor(other.0);
    Shl::shl(count: u32) => shl(wrapped_count(Self::splat(count)));
    Shr::shr(count: u32) => shr(wrapped_count(Self::splat(count)));
    Shl::shl(count: Self) => shl(wrapped_count(count));
    Shr::shr(count: Self) => shr(wrapped_count(count));
}

impl<I: Isa> ops::Not for Word<I> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u32::MAX)
    }
}

impl<I: Isa> fmt::Debug for Word<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries((0..I::LANES).map(|lane| self.lane(lane)))
            .finish()
    }
}
