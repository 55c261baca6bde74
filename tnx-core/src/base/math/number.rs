//! Conversions between fixed point and the primitive numbers. None of them panics.

use fixed::traits::Fixed;

mod sealed {
    use fixed::traits::Fixed;

    pub trait Convert {
        fn into_fixed<F: Fixed>(self) -> F;
        fn from_fixed<F: Fixed>(value: F) -> Self;
    }
}

/// A primitive integer or float, which `from_num` and `to_num` convert.
///
/// A value that is out of range saturates. A float rounds to the nearest step, with ties to even, and
/// NaN gives zero.
pub trait Number: sealed::Convert {}

macro_rules! numbers {
    ($($type:ty),* => |$value:ident| $into_fixed:expr) => {$(
        impl Number for $type {}

        impl sealed::Convert for $type {
            #[inline]
            fn into_fixed<F: Fixed>(self) -> F {
                let $value = self;
                $into_fixed
            }

            #[inline]
            fn from_fixed<F: Fixed>(value: F) -> Self {
                value.saturating_to_num()
            }
        }
    )*};
}

numbers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => |value| {
    F::saturating_from_num(value)
});
numbers!(f32, f64 => |value| if value.is_nan() { F::ZERO } else { F::saturating_from_num(value) });

/// Gives a struct with one field, `bits`, its constants, conversions and decimal text.
macro_rules! fixed_point {
    ($type:ident: $bits:ident as $fixed:ty) => {
        impl $type {
            /// How many bits follow the binary point.
            pub const FRACTION_BITS: u32 = <$fixed>::FRAC_NBITS;
            /// Zero.
            pub const ZERO: Self = Self::from_bits(0);
            /// One.
            pub const ONE: Self = Self::from_bits(1 << Self::FRACTION_BITS);
            /// One step: the smallest value above zero.
            pub const DELTA: Self = Self::from_bits(1);
            /// The lowest value.
            pub const MIN: Self = Self::from_bits($bits::MIN);
            /// The highest value.
            pub const MAX: Self = Self::from_bits($bits::MAX);

            /// The value of so many steps.
            #[inline(always)]
            pub const fn from_bits(bits: $bits) -> Self {
                Self { bits }
            }

            /// The value as a number of steps.
            #[inline(always)]
            pub const fn to_bits(self) -> $bits {
                self.bits
            }

            /// The nearest value to an integer or a float. NaN gives zero.
            #[inline]
            pub fn from_num<N: $crate::base::math::Number>(value: N) -> Self {
                Self::from_bits(value.into_fixed::<$fixed>().to_bits())
            }

            /// Converts to an integer, which rounds down and saturates, or to the nearest float.
            #[inline]
            pub fn to_num<N: $crate::base::math::Number>(self) -> N {
                N::from_fixed(<$fixed>::from_bits(self.bits))
            }
        }

        #[lanewise]
        impl<I: Isa> Varying<$type, I> {
            /// Converts an integer, saturating.
            #[plain_by_hand]
            pub fn from_num<N: Integer>(value: Varying<N, I>) -> Self {
                Self::from_bits(saturate(value, $type::FRACTION_BITS))
            }

            /// Converts to an integer, rounding down and saturating.
            #[plain_by_hand]
            pub fn to_num<N: Integer>(self) -> Varying<N, I> {
                saturate(self.to_bits() >> $type::FRACTION_BITS, 0)
            }
        }

        /// The shortest decimal that parses back to the same value, unless a precision is given.
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&<$fixed>::from_bits(self.bits), f)
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }

        /// Reads a decimal such as `-1.5` or `2e3` exactly, and rounds it to the nearest step, with
        /// ties to even.
        impl std::str::FromStr for $type {
            type Err = $crate::base::math::ParseFixedError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::base::math::decimal::parse(text, Self::FRACTION_BITS, $bits::BITS)
                    .map(|bits| Self::from_bits(bits as $bits))
                    .map_err(|fault| fault.explain(stringify!($type), Self::MIN, Self::MAX))
            }
        }
    };
}
pub(super) use fixed_point;
