//! Eight lanes of AVX2. A mask is all ones or all zeros in each lane; a long is the even lanes and
//! then the odd lanes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::backend::{Backend, Isa, intrinsics};

#[derive(Clone, Copy)]
pub(super) struct Avx2;

impl Isa for Avx2 {}

#[inline]
pub(super) fn is_detected() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

type Word = __m256i;
type Long = [__m256i; 2];

const ODD_LANES: i32 = 0b1010_1010;
const TWO_52: f64 = (1u64 << 52) as f64;
const TWO_84: f64 = (1u128 << 84) as f64;
/// Adding this to a whole `f64` under 2^51 in size leaves that integer in the low bits.
const INTEGER_BIAS: f64 = 1.5 * TWO_52;

/// For each mask, the numbers of its lanes, a byte each.
static SET_LANES: [i64; 256] = {
    let mut table = [0; 256];
    let mut bits: usize = 1;
    while bits < table.len() {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as i64;
        bits += 1;
    }
    table
};

intrinsics! {
    fn small_to_float(a: __m256i) -> __m256d {
        let bias = _mm256_set1_pd(INTEGER_BIAS);
        _mm256_sub_pd(_mm256_castsi256_pd(_mm256_add_epi64(a, _mm256_castpd_si256(bias))), bias)
    }
    fn unsigned_to_float(a: __m256i) -> __m256d {
        let low = _mm256_blend_epi32::<ODD_LANES>(a, _mm256_castpd_si256(_mm256_set1_pd(TWO_52)));
        let high = _mm256_castsi256_pd(_mm256_srli_epi64::<32>(a));
        let high = _mm256_or_pd(high, _mm256_set1_pd(TWO_84));
        let high = _mm256_sub_pd(high, _mm256_set1_pd(TWO_84 + TWO_52));
        _mm256_add_pd(high, _mm256_castsi256_pd(low))
    }
    fn truncate(a: __m256d) -> __m256i {
        let whole = _mm256_round_pd::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(a);
        _mm256_castpd_si256(_mm256_add_pd(whole, _mm256_set1_pd(INTEGER_BIAS)))
    }
    fn odd(a: Word) -> Word { _mm256_srli_epi64::<32>(a) }
}

impl Backend for Avx2 {
    const WIDTH: usize = 8;
    type Word = Word;
    type Mask = Word;
    type Long = Long;

    #[inline(always)]
    fn with_features<R>(body: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "avx2,popcnt")]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `dispatch` has detected these features.
        unsafe { enabled(body) }
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Word {
        // SAFETY: AVX2 is detected, and the slice holds eight words, which need no alignment.
        unsafe { _mm256_loadu_si256(from[..8].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(a: Word, to: &mut [u32]) {
        // SAFETY: as in `load`.
        unsafe { _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), a) }
    }

    #[inline(always)]
    fn gather(table: &[u32], index: Word) -> Word {
        let Some(last) = table.len().checked_sub(1) else {
            return Self::splat(0);
        };
        let index = Self::min(index, Self::splat(last.min(i32::MAX as usize) as u32));
        // SAFETY: AVX2 is detected, and every index is inside the table.
        unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), index) }
    }

    #[inline(always)]
    fn scaled_product(a: Word, b: Word, shift: u32) -> Word {
        let magnitude = Self::narrow(Self::product(Self::abs(a), Self::abs(b)), shift);
        Self::with_sign(Self::with_sign(magnitude, a), b)
    }

    intrinsics! {
        fn compress(bits: u32, a: Word) -> Word {
            let lanes = _mm_cvtsi64_si128(SET_LANES[usize::from(bits as u8)]);
            _mm256_permutevar8x32_epi32(a, _mm256_cvtepu8_epi32(lanes))
        }
        fn load_quarters(quarters: [&[u32; 4]; 4], _first: usize) -> Word {
            _mm256_set_m128i(cast(*quarters[1]), cast(*quarters[0]))
        }
        fn splat(value: u32) -> Word { _mm256_set1_epi32(value as i32) }
        fn add(a: Word, b: Word) -> Word { _mm256_add_epi32(a, b) }
        fn sub(a: Word, b: Word) -> Word { _mm256_sub_epi32(a, b) }
        fn mul(a: Word, b: Word) -> Word { _mm256_mullo_epi32(a, b) }
        fn and(a: Word, b: Word) -> Word { _mm256_and_si256(a, b) }
        fn or(a: Word, b: Word) -> Word { _mm256_or_si256(a, b) }
        fn xor(a: Word, b: Word) -> Word { _mm256_xor_si256(a, b) }
        fn shl(a: Word, count: Word) -> Word { _mm256_sllv_epi32(a, count) }
        fn shr(a: Word, count: Word) -> Word { _mm256_srlv_epi32(a, count) }
        fn shr_signed(a: Word, count: Word) -> Word { _mm256_srav_epi32(a, count) }
        fn min(a: Word, b: Word) -> Word { _mm256_min_epu32(a, b) }
        fn max(a: Word, b: Word) -> Word { _mm256_max_epu32(a, b) }
        fn min_signed(a: Word, b: Word) -> Word { _mm256_min_epi32(a, b) }
        fn max_signed(a: Word, b: Word) -> Word { _mm256_max_epi32(a, b) }
        fn abs(a: Word) -> Word { _mm256_abs_epi32(a) }
        fn with_sign(magnitude: Word, sign: Word) -> Word { _mm256_sign_epi32(magnitude, sign) }
        fn leading_zeros(a: Word) -> Word {
            // Reads a float's exponent. A cleared bit below the top one stops rounding from
            // carrying into it, and the sign of a negative float saturates the count to zero.
            let float = _mm256_cvtepi32_ps(_mm256_andnot_si256(_mm256_srli_epi32::<8>(a), a));
            let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(float));
            Self::min(_mm256_subs_epu16(Self::splat(127 + 31), exponent), Self::splat(32))
        }

        fn equal(a: Word, b: Word) -> Word { _mm256_cmpeq_epi32(a, b) }
        fn less(a: Word, b: Word) -> Word {
            let top = Self::splat(1 << 31);
            _mm256_cmpgt_epi32(Self::xor(b, top), Self::xor(a, top))
        }
        fn less_signed(a: Word, b: Word) -> Word { _mm256_cmpgt_epi32(b, a) }
        fn select(mask: Word, if_set: Word, if_clear: Word) -> Word {
            _mm256_castps_si256(_mm256_blendv_ps(
                _mm256_castsi256_ps(if_clear),
                _mm256_castsi256_ps(if_set),
                _mm256_castsi256_ps(mask),
            ))
        }
        fn keep(mask: Word, a: Word) -> Word { _mm256_and_si256(mask, a) }

        fn mask_from_bits(bits: u32) -> Word {
            let lanes = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
            Self::equal(Self::and(Self::splat(bits), lanes), lanes)
        }
        fn mask_bits(mask: Word) -> u32 { _mm256_movemask_ps(_mm256_castsi256_ps(mask)) as u32 }
        fn mask_and(a: Word, b: Word) -> Word { _mm256_and_si256(a, b) }
        fn mask_or(a: Word, b: Word) -> Word { _mm256_or_si256(a, b) }
        fn mask_xor(a: Word, b: Word) -> Word { _mm256_xor_si256(a, b) }

        fn join(low: Word, high: Word) -> Long {
            [
                _mm256_blend_epi32::<ODD_LANES>(low, _mm256_slli_epi64::<32>(high)),
                _mm256_blend_epi32::<ODD_LANES>(odd(low), high),
            ]
        }
        fn narrow(a: Long, shift: u32) -> Word {
            if shift == 32 {
                return _mm256_blend_epi32::<ODD_LANES>(odd(a[0]), a[1]);
            }
            let count = _mm256_set1_epi64x(shift as i64);
            let even = _mm256_srlv_epi64(a[0], count);
            let odd = _mm256_srlv_epi64(a[1], count);
            _mm256_blend_epi32::<ODD_LANES>(even, _mm256_shuffle_epi32::<0b10_10_00_00>(odd))
        }
        fn product(a: Word, b: Word) -> Long {
            [_mm256_mul_epu32(a, b), _mm256_mul_epu32(odd(a), odd(b))]
        }
        fn product_signed(a: Word, b: Word) -> Long {
            [_mm256_mul_epi32(a, b), _mm256_mul_epi32(odd(a), odd(b))]
        }
        fn long_add(a: Long, b: Long) -> Long {
            [_mm256_add_epi64(a[0], b[0]), _mm256_add_epi64(a[1], b[1])]
        }
        fn long_sub(a: Long, b: Long) -> Long {
            [_mm256_sub_epi64(a[0], b[0]), _mm256_sub_epi64(a[1], b[1])]
        }
        fn add_if_negative(a: Long, amount: i64) -> Long {
            let zero = _mm256_setzero_si256();
            let amount = _mm256_set1_epi64x(amount);
            let even = Self::and(_mm256_cmpgt_epi64(zero, a[0]), amount);
            let odd = Self::and(_mm256_cmpgt_epi64(zero, a[1]), amount);
            Self::long_add(a, [even, odd])
        }
        fn quotient(a: Long, b: Long) -> Word {
            let even = _mm256_div_pd(small_to_float(a[0]), small_to_float(b[0]));
            let odd = _mm256_div_pd(small_to_float(a[1]), small_to_float(b[1]));
            Self::narrow([truncate(even), truncate(odd)], 0)
        }
        fn root(a: Long) -> Word {
            let even = _mm256_sqrt_pd(unsigned_to_float(a[0]));
            let odd = _mm256_sqrt_pd(unsigned_to_float(a[1]));
            Self::narrow([truncate(even), truncate(odd)], 0)
        }
    }
}
