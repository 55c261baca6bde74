//! One truth value a lane.

use std::{fmt, ops};

use super::Isa;

/// A set of lanes: those for which a condition holds, or those that are running.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Mask<I: Isa>(pub(super) I::Mask);

impl<I: Isa> Mask<I> {
    /// Every lane.
    #[inline(always)]
    pub fn all() -> Self {
        Self::from_bits(u32::MAX)
    }

    /// No lane.
    #[inline(always)]
    pub fn none() -> Self {
        Self::from_bits(0)
    }

    /// Every lane or none.
    #[inline(always)]
    pub fn splat(value: bool) -> Self {
        Self::from_bits(if value { u32::MAX } else { 0 })
    }

    /// Lane `n` is bit `n`. Bits past the last lane are ignored.
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(I::mask_from_bits(bits))
    }

    /// Bit `n` is lane `n`.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        I::mask_bits(self.0)
    }

    /// Whether some lane is set.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    /// Whether every lane is set.
    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.bits() == (1 << I::LANES) - 1
    }
}

macro_rules! mask_operators {
    ($($trait:ident::$method:ident, $assign:ident::$assign_method:ident => $raw:ident;)*) => {$(
        impl<I: Isa> ops::$trait for Mask<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(I::$raw(self.0, other.0))
            }
        }

        impl<I: Isa> ops::$assign for Mask<I> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0 = I::$raw(self.0, other.0);
            }
        }
    )*};
}

mask_operators! {
    BitAnd::bitand, BitAndAssign::bitand_assign => mask_and;
    BitOr::bitor, BitOrAssign::bitor_assign => mask_or;
    BitXor::bitxor, BitXorAssign::bitxor_assign => mask_xor;
}

impl<I: Isa> ops::Not for Mask<I> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::all()
    }
}

impl<I: Isa> fmt::Debug for Mask<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({:0width$b})", self.bits(), width = I::LANES)
    }
}

/// The positions of the set bits of `bits`, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
