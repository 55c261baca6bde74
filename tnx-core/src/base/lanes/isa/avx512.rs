//! Sixteen lanes of AVX-512. A mask is a mask register; a long is the even lanes and then the odd
//! lanes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::backend::{Backend, Isa, intrinsics};

#[derive(Clone, Copy)]
pub(super) struct Avx512;

impl Isa for Avx512 {}

#[inline]
pub(super) fn is_detected() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("popcnt")
}

type Word = __m512i;
type Mask = __mmask16;
type Long = [__m512i; 2];

const ODD_LANES: Mask = 0xAAAA;

intrinsics! {
    fn odd(a: Word) -> Word { _mm512_srli_epi64::<32>(a) }
}

impl Backend for Avx512 {
    const WIDTH: usize = 16;
    type Word = Word;
    type Mask = Mask;
    type Long = Long;

    #[inline(always)]
    fn with_features<R>(body: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "avx512f,avx512dq,avx512cd,avx512bw,avx512vl,popcnt")]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `dispatch` has detected these features.
        unsafe { enabled(body) }
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Word {
        // SAFETY: AVX-512 is detected, and the slice holds sixteen words, which need no alignment.
        unsafe { _mm512_loadu_si512(from[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(a: Word, to: &mut [u32]) {
        // SAFETY: as in `load`.
        unsafe { _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), a) }
    }

    #[inline(always)]
    fn gather(table: &[u32], index: Word) -> Word {
        let Some(last) = table.len().checked_sub(1) else {
            return Self::splat(0);
        };
        let index = Self::min(index, Self::splat(last.min(i32::MAX as usize) as u32));
        // SAFETY: AVX-512 is detected, and every index is inside the table.
        unsafe { _mm512_i32gather_epi32::<4>(index, table.as_ptr().cast()) }
    }

    #[inline(always)]
    fn mask_from_bits(bits: u32) -> Mask {
        bits as Mask
    }

    #[inline(always)]
    fn mask_bits(mask: Mask) -> u32 {
        mask as u32
    }

    intrinsics! {
        fn compress(bits: u32, a: Word) -> Word { _mm512_mask_compress_epi32(a, bits as Mask, a) }
        fn load_quarters(quarters: [&[u32; 4]; 4], _first: usize) -> Word {
            let words = _mm512_castsi128_si512(cast(*quarters[0]));
            let words = _mm512_inserti32x4::<1>(words, cast(*quarters[1]));
            let words = _mm512_inserti32x4::<2>(words, cast(*quarters[2]));
            _mm512_inserti32x4::<3>(words, cast(*quarters[3]))
        }
        fn least(a: Word) -> u32 { _mm512_reduce_min_epu32(a) }
        fn splat(value: u32) -> Word { _mm512_set1_epi32(value as i32) }
        fn add(a: Word, b: Word) -> Word { _mm512_add_epi32(a, b) }
        fn sub(a: Word, b: Word) -> Word { _mm512_sub_epi32(a, b) }
        fn mul(a: Word, b: Word) -> Word { _mm512_mullo_epi32(a, b) }
        fn and(a: Word, b: Word) -> Word { _mm512_and_si512(a, b) }
        fn or(a: Word, b: Word) -> Word { _mm512_or_si512(a, b) }
        fn xor(a: Word, b: Word) -> Word { _mm512_xor_si512(a, b) }
        fn shl(a: Word, count: Word) -> Word { _mm512_sllv_epi32(a, count) }
        fn shr(a: Word, count: Word) -> Word { _mm512_srlv_epi32(a, count) }
        fn shr_signed(a: Word, count: Word) -> Word { _mm512_srav_epi32(a, count) }
        fn min(a: Word, b: Word) -> Word { _mm512_min_epu32(a, b) }
        fn max(a: Word, b: Word) -> Word { _mm512_max_epu32(a, b) }
        fn min_signed(a: Word, b: Word) -> Word { _mm512_min_epi32(a, b) }
        fn max_signed(a: Word, b: Word) -> Word { _mm512_max_epi32(a, b) }
        fn abs(a: Word) -> Word { _mm512_abs_epi32(a) }
        fn leading_zeros(a: Word) -> Word { _mm512_lzcnt_epi32(a) }

        fn equal(a: Word, b: Word) -> Mask { _mm512_cmpeq_epi32_mask(a, b) }
        fn less(a: Word, b: Word) -> Mask { _mm512_cmplt_epu32_mask(a, b) }
        fn less_signed(a: Word, b: Word) -> Mask { _mm512_cmplt_epi32_mask(a, b) }
        fn select(mask: Mask, if_set: Word, if_clear: Word) -> Word {
            _mm512_mask_blend_epi32(mask, if_clear, if_set)
        }

        fn mask_and(a: Mask, b: Mask) -> Mask { _kand_mask16(a, b) }
        fn mask_or(a: Mask, b: Mask) -> Mask { _kor_mask16(a, b) }
        fn mask_xor(a: Mask, b: Mask) -> Mask { _kxor_mask16(a, b) }

        fn join(low: Word, high: Word) -> Long {
            [
                _mm512_mask_blend_epi32(ODD_LANES, low, _mm512_slli_epi64::<32>(high)),
                _mm512_mask_blend_epi32(ODD_LANES, odd(low), high),
            ]
        }
        fn narrow(a: Long, shift: u32) -> Word {
            if shift == 32 {
                return _mm512_mask_shuffle_epi32::<_MM_PERM_DDBB>(a[1], !ODD_LANES, a[0]);
            }
            if shift < 32 {
                // Where a factor is a constant, the shift to the left folds into it.
                let even = _mm512_srlv_epi64(a[0], _mm512_set1_epi64(shift as i64));
                let odd = _mm512_sllv_epi64(a[1], _mm512_set1_epi64(32 - shift as i64));
                return _mm512_mask_blend_epi32(ODD_LANES, even, odd);
            }
            let count = _mm512_set1_epi64(shift as i64);
            let even = _mm512_srlv_epi64(a[0], count);
            let odd = _mm512_srlv_epi64(a[1], count);
            _mm512_mask_shuffle_epi32::<_MM_PERM_CCAA>(even, ODD_LANES, odd)
        }
        fn product(a: Word, b: Word) -> Long {
            [_mm512_mul_epu32(a, b), _mm512_mul_epu32(odd(a), odd(b))]
        }
        fn product_signed(a: Word, b: Word) -> Long {
            [_mm512_mul_epi32(a, b), _mm512_mul_epi32(odd(a), odd(b))]
        }
        fn long_add(a: Long, b: Long) -> Long {
            [_mm512_add_epi64(a[0], b[0]), _mm512_add_epi64(a[1], b[1])]
        }
        fn long_sub(a: Long, b: Long) -> Long {
            [_mm512_sub_epi64(a[0], b[0]), _mm512_sub_epi64(a[1], b[1])]
        }
        fn add_if_negative(a: Long, amount: i64) -> Long {
            let amount = _mm512_set1_epi64(amount);
            [
                _mm512_mask_add_epi64(a[0], _mm512_movepi64_mask(a[0]), a[0], amount),
                _mm512_mask_add_epi64(a[1], _mm512_movepi64_mask(a[1]), a[1], amount),
            ]
        }
        fn quotient(a: Long, b: Long) -> Word {
            let even = _mm512_div_pd(_mm512_cvtepi64_pd(a[0]), _mm512_cvtepi64_pd(b[0]));
            let odd = _mm512_div_pd(_mm512_cvtepi64_pd(a[1]), _mm512_cvtepi64_pd(b[1]));
            Self::narrow([_mm512_cvttpd_epi64(even), _mm512_cvttpd_epi64(odd)], 0)
        }
        fn root(a: Long) -> Word {
            let even = _mm512_sqrt_pd(_mm512_cvtepi64_pd(a[0]));
            let odd = _mm512_sqrt_pd(_mm512_cvtepi64_pd(a[1]));
            Self::narrow([_mm512_cvttpd_epi64(even), _mm512_cvttpd_epi64(odd)], 0)
        }
    }
}
