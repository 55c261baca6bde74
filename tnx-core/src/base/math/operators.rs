//! Defines an operator once, on lanes, and gives the plain type the same one.

/// Each rule is `a: Left OP b: Right => body;`, `-a: Type => body;` or `a: Type < b => body;`.
/// The operands are lanes of `I`. A product whose type is not `Left` adds `-> Output`.
macro_rules! operators {
    () => {};
    ($a:ident: $left:ident + $b:ident: $right:ident => $body:expr; $($rest:tt)*) => {
        operators!(@lanes AddLanes, add_lanes[]($a: $left, $b: $right) -> $left, $body);
        operators!(@plain Add::add($left, $right) -> $left, AddAssign::add_assign);
        operators!($($rest)*);
    };
    ($a:ident: $left:ident - $b:ident: $right:ident => $body:expr; $($rest:tt)*) => {
        operators!(@lanes SubLanes, sub_lanes[]($a: $left, $b: $right) -> $left, $body);
        operators!(@plain Sub::sub($left, $right) -> $left, SubAssign::sub_assign);
        operators!($($rest)*);
    };
    ($a:ident: $left:ident * $b:ident: $right:ident => $body:expr; $($rest:tt)*) => {
        operators!(@lanes MulLanes<$right>, mul_lanes[]($a: $left, $b: $right) -> $left, $body, $left);
        operators!(@plain Mul::mul($left, $right) -> $left, MulAssign::mul_assign);
        operators!($($rest)*);
    };
    ($a:ident: $left:ident * $b:ident: $right:ident -> $out:ident => $body:expr; $($rest:tt)*) => {
        operators!(@lanes MulLanes<$right>, mul_lanes[]($a: $left, $b: $right) -> $out, $body, $out);
        operators!(@plain Mul::mul($left, $right) -> $out);
        operators!($($rest)*);
    };
    ($a:ident: $left:ident / $b:ident: $right:ident => $body:expr; $($rest:tt)*) => {
        operators!(@lanes DivLanes<$right>, div_lanes[_]($a: $left, $b: $right) -> $left, $body);
        operators!(@plain Div::div($left, $right) -> $left, DivAssign::div_assign);
        operators!($($rest)*);
    };
    ($a:ident: $left:ident % $b:ident: $right:ident => $body:expr; $($rest:tt)*) => {
        operators!(@lanes RemLanes<$right>, rem_lanes[_]($a: $left, $b: $right) -> $left, $body);
        operators!(@plain Rem::rem($left, $right) -> $left, RemAssign::rem_assign);
        operators!($($rest)*);
    };
    (-$a:ident: $type:ident => $body:expr; $($rest:tt)*) => {
        operators!(@lanes NegLanes, neg_lanes[]($a: $type) -> $type, $body);

        impl std::ops::Neg for $type {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                (-Varying::<Self, $crate::lanes::OneLane>::splat(self)).lane(0)
            }
        }
        operators!($($rest)*);
    };
    ($a:ident: $type:ident < $b:ident => $body:expr; $($rest:tt)*) => {
        impl $crate::lanes::OrderedLanes for $type {
            #[inline(always)]
            fn less<I: Isa>($a: Varying<Self, I>, $b: Varying<Self, I>) -> $crate::lanes::Mask<I> {
                $body
            }
        }
        operators!($($rest)*);
    };

    (@lanes $trait:ident $(<$rhs:ident>)?, $method:ident[$($exec:tt)?](
        $a:ident: $left:ident $(, $b:ident: $right:ident)?
    ) -> $out:ident, $body:expr $(, $output:ident)?) => {
        impl $crate::lanes::ops::$trait$(<$rhs>)? for $left {
            $(type Output = $output;)?

            #[inline(always)]
            fn $method<I: Isa>(
                $($exec: $crate::lanes::Mask<I>,)?
                $a: Varying<$left, I>,
                $($b: Varying<$right, I>)?
            ) -> Varying<$out, I> {
                $crate::lanes::outlined::<I, _>(#[inline(always)] move || $body)
            }
        }
    };
    (@plain $trait:ident::$method:ident($left:ident, $right:ident) -> $out:ident
        $(, $assign:ident::$assign_method:ident)?
    ) => {
        impl std::ops::$trait<$right> for $left {
            type Output = $out;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: $right) -> $out {
                let lane = Varying::<Self, $crate::lanes::OneLane>::splat(self);
                std::ops::$trait::$method(lane, other).lane(0)
            }
        }

        $(impl std::ops::$assign<$right> for $left {
            #[inline(always)]
            fn $assign_method(&mut self, other: $right) {
                *self = std::ops::$trait::$method(*self, other);
            }
        })?
    };
}
pub(super) use operators;
