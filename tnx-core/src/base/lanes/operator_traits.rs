//! The traits through which a type takes part in each operator in lanes.

use super::{Integer, Isa, Lane, Mask, Varying};

/// Declares operator traits, each with the advice for a type that lacks it.
macro_rules! operator_traits {
    ($(#[doc = $doc:literal] $message:literal $trait:item)*) => {$(
        #[doc = $doc]
        #[diagnostic::on_unimplemented(
            message = $message,
            note = "mark the hook `#[scalar]`, which admits any Rust, or call a `#[wide]` function instead"
        )]
        $trait
    )*};
}

operator_traits! {
    /// `+` in lanes.
    "`{Self}` has no `+` in a widened hook"
    pub trait AddLanes: Lane {
        /// The sum.
        fn add_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I>;
    }

    /// Binary `-` in lanes.
    "`{Self}` has no `-` in a widened hook"
    pub trait SubLanes: Lane {
        /// The difference.
        fn sub_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I>;
    }

    /// `*` in lanes.
    "`{Self} * {Rhs}` is not available in a widened hook"
    pub trait MulLanes<Rhs: Lane>: Lane {
        /// The type of the product.
        type Output: Lane;

        /// The product.
        fn mul_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Rhs, I>) -> Varying<Self::Output, I>;
    }

    /// `/` in lanes.
    "`{Self} / {Rhs}` is not available in a widened hook"
    pub trait DivLanes<Rhs: Lane>: Lane {
        /// The quotient. Only the lanes of `exec` may panic.
        fn div_lanes<I: Isa>(
            exec: Mask<I>,
            a: Varying<Self, I>,
            b: Varying<Rhs, I>,
        ) -> Varying<Self, I>;
    }

    /// `%` in lanes.
    "`{Self} % {Rhs}` is not available in a widened hook"
    pub trait RemLanes<Rhs: Lane>: Lane {
        /// The remainder. Only the lanes of `exec` may panic.
        fn rem_lanes<I: Isa>(
            exec: Mask<I>,
            a: Varying<Self, I>,
            b: Varying<Rhs, I>,
        ) -> Varying<Self, I>;
    }

    /// Unary `-` in lanes.
    "`{Self}` cannot be negated in a widened hook"
    pub trait NegLanes: Lane {
        /// The negation.
        fn neg_lanes<I: Isa>(a: Varying<Self, I>) -> Varying<Self, I>;
    }

    /// `&`, `|`, `^` and `!` in lanes.
    "`{Self}` has no `&`, `|`, `^` or `!` in a widened hook"
    pub trait BitLanes: Lane {
        /// `a & b`.
        fn and_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I>;
        /// `a | b`.
        fn or_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I>;
        /// `a ^ b`.
        fn xor_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I>;
        /// `!a`.
        fn not_lanes<I: Isa>(a: Varying<Self, I>) -> Varying<Self, I>;
    }

    /// A total order in lanes.
    "`{Self}` has no `<`, `<=`, `>` or `>=` in a widened hook"
    pub trait OrderedLanes: Lane {
        /// The lanes where `a < b`.
        fn less<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Mask<I>;
        /// The lanes in which `a <= b`.
        #[inline(always)]
        fn at_most<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Mask<I> {
            !Self::less(b, a)
        }
    }

    /// What `as` can turn into an integer in lanes.
    "`{Self}` cannot be cast with `as` in a widened hook"
    pub trait CastSource: Lane {
        /// An integer type that holds every value.
        type Int: Integer;

        /// The value as that integer.
        fn to_int<I: Isa>(v: Varying<Self, I>) -> Varying<Self::Int, I>;
    }
}
