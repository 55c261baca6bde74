//! The standard operators on `Varying`, for lanes written by hand. They run in every lane.

use std::ops as std_ops;

use super::{Integer, Isa, Lane, Mask, Varying, ops};

macro_rules! binary {
    ($(
        $trait:ident::$method:ident, $assign:ident::$assign_method:ident
        [$($bounds:tt)*] $right:ident -> $output:ty;
    )*) => {$(
        impl<$($bounds)*, I: Isa> std_ops::$trait<Varying<$right, I>> for Varying<A, I> {
            type Output = Varying<$output, I>;

            #[inline(always)]
            fn $method(self, other: Varying<$right, I>) -> Self::Output {
                ops::$method(Mask::all(), self, other)
            }
        }

        impl<$($bounds)*, I: Isa> std_ops::$trait<$right> for Varying<A, I> {
            type Output = Varying<$output, I>;

            #[inline(always)]
            fn $method(self, other: $right) -> Self::Output {
                ops::$method(Mask::all(), self, Varying::splat(other))
            }
        }

        impl<A: Lane, R, I: Isa> std_ops::$assign<R> for Varying<A, I>
        where
            Self: std_ops::$trait<R, Output = Self>,
        {
            #[inline(always)]
            fn $assign_method(&mut self, other: R) {
                *self = std_ops::$trait::$method(*self, other);
            }
        }
    )*};
}

binary! {
    Add::add, AddAssign::add_assign [A: ops::AddLanes] A -> A;
    Sub::sub, SubAssign::sub_assign [A: ops::SubLanes] A -> A;
    Mul::mul, MulAssign::mul_assign [A: ops::MulLanes<B>, B: Lane] B -> A::Output;
    Div::div, DivAssign::div_assign [A: ops::DivLanes<B>, B: Lane] B -> A;
    Rem::rem, RemAssign::rem_assign [A: ops::RemLanes<B>, B: Lane] B -> A;
    BitAnd::bitand, BitAndAssign::bitand_assign [A: ops::BitLanes] A -> A;
    BitOr::bitor, BitOrAssign::bitor_assign [A: ops::BitLanes] A -> A;
    BitXor::bitxor, BitXorAssign::bitxor_assign [A: ops::BitLanes] A -> A;
    Shl::shl, ShlAssign::shl_assign [A: Integer, B: Integer] B -> A;
    Shr::shr, ShrAssign::shr_assign [A: Integer, B: Integer] B -> A;
}

impl<T: ops::NegLanes, I: Isa> std_ops::Neg for Varying<T, I> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        T::neg_lanes(self)
    }
}

impl<T: ops::BitLanes, I: Isa> std_ops::Not for Varying<T, I> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        T::not_lanes(self)
    }
}
