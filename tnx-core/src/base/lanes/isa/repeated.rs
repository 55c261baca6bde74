//! Back ends that repeat a narrower one: NEON as two registers, and sixteen emulated lanes.

use super::backend::{Backend, Isa};

/// Defines functions that apply `$part`'s function of the same name to each part in turn.
macro_rules! each_part {
    (#[$inline:meta] $part:ty, $parts:literal: $($name:ident(
        $($argument:ident: $type:ident),* $(; $shared:ident: $shared_type:ty)?
    ) -> $output:ident;)*) => {$(
        #[$inline]
        fn $name($($argument: Self::$type,)* $($shared: $shared_type)?) -> Self::$output {
            let mut parts = [<$part>::$name($($argument[0],)* $($shared)?); $parts];
            let mut part = 1;
            while part < $parts {
                parts[part] = <$part>::$name($($argument[part],)* $($shared)?);
                part += 1;
            }
            parts
        }
    )*};
}

macro_rules! repeated {
    (#[$inline:meta] $name:ident = $parts:literal of $part:ty, each $lanes:literal wide) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name;

        impl Isa for $name {}

        impl Backend for $name {
            const WIDTH: usize = $parts * $lanes;
            type Word = [<$part as Backend>::Word; $parts];
            type Mask = [<$part as Backend>::Mask; $parts];
            type Long = [<$part as Backend>::Long; $parts];

            #[$inline]
            fn load(from: &[u32]) -> Self::Word {
                let from = &from[..Self::LANES];
                std::array::from_fn(|part| <$part>::load(&from[part * $lanes..]))
            }

            #[$inline]
            fn store(a: Self::Word, to: &mut [u32]) {
                for (part, to) in a
                    .into_iter()
                    .zip(to[..Self::LANES].chunks_exact_mut($lanes))
                {
                    <$part>::store(part, to);
                }
            }

            #[$inline]
            fn mask_from_bits(bits: u32) -> Self::Mask {
                std::array::from_fn(|part| <$part>::mask_from_bits(bits >> (part * $lanes)))
            }

            #[$inline]
            fn mask_bits(mask: Self::Mask) -> u32 {
                mask.into_iter()
                    .rfold(0, |bits, part| (bits << $lanes) | <$part>::mask_bits(part))
            }

            each_part! { #[$inline] $part, $parts:
                splat(; value: u32) -> Word;
                add(a: Word, b: Word) -> Word;
                sub(a: Word, b: Word) -> Word;
                mul(a: Word, b: Word) -> Word;
                and(a: Word, b: Word) -> Word;
                or(a: Word, b: Word) -> Word;
                xor(a: Word, b: Word) -> Word;
                shl(a: Word, count: Word) -> Word;
                shr(a: Word, count: Word) -> Word;
                shr_signed(a: Word, count: Word) -> Word;
                min(a: Word, b: Word) -> Word;
                max(a: Word, b: Word) -> Word;
                min_signed(a: Word, b: Word) -> Word;
                max_signed(a: Word, b: Word) -> Word;
                abs(a: Word) -> Word;
                leading_zeros(a: Word) -> Word;
                equal(a: Word, b: Word) -> Mask;
                less(a: Word, b: Word) -> Mask;
                less_signed(a: Word, b: Word) -> Mask;
                select(mask: Mask, if_set: Word, if_clear: Word) -> Word;
                mask_and(a: Mask, b: Mask) -> Mask;
                mask_or(a: Mask, b: Mask) -> Mask;
                mask_xor(a: Mask, b: Mask) -> Mask;
                join(low: Word, high: Word) -> Long;
                narrow(a: Long; shift: u32) -> Word;
                product(a: Word, b: Word) -> Long;
                product_signed(a: Word, b: Word) -> Long;
                long_add(a: Long, b: Long) -> Long;
                long_sub(a: Long, b: Long) -> Long;
                add_if_negative(a: Long; amount: i64) -> Long;
                quotient(a: Long, b: Long) -> Word;
                root(a: Long) -> Word;
            }
        }
    };
}

#[cfg(target_arch = "aarch64")]
repeated!(#[inline(always)] Neon = 2 of super::neon::NeonRegister, each 4 wide);

// Only tests run this one, so it is compiled once instead of into every sweep.
#[cfg(feature = "portable-lanes")]
repeated!(#[inline(never)] Portable16 = 16 of super::OneLane, each 1 wide);
