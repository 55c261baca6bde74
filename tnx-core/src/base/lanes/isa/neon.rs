//! One NEON register of four lanes, which `repeated` doubles. A mask is all ones or all zeros in
//! each lane; a long is the low two lanes and then the high two.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::backend::{Backend, intrinsics};

#[derive(Clone, Copy)]
pub(super) struct NeonRegister;

type Word = uint32x4_t;
type Long = [int64x2_t; 2];

const LANE_BITS: [u32; 4] = [1, 2, 4, 8];

intrinsics! {
    fn signed(a: Word) -> int32x4_t { vreinterpretq_s32_u32(a) }
    fn unsigned(a: int32x4_t) -> Word { vreinterpretq_u32_s32(a) }
    fn low_words(a: int64x2_t, b: int64x2_t) -> Word {
        vuzp1q_u32(vreinterpretq_u32_s64(a), vreinterpretq_u32_s64(b))
    }
}

impl Backend for NeonRegister {
    const WIDTH: usize = 4;
    type Word = Word;
    type Mask = Word;
    type Long = Long;

    #[inline(always)]
    fn load(from: &[u32]) -> Word {
        // SAFETY: NEON is detected, and the slice holds four words.
        unsafe { vld1q_u32(from[..4].as_ptr()) }
    }

    #[inline(always)]
    fn store(a: Word, to: &mut [u32]) {
        // SAFETY: as in `load`.
        unsafe { vst1q_u32(to[..4].as_mut_ptr(), a) }
    }

    #[inline(always)]
    fn mask_from_bits(bits: u32) -> Word {
        let lanes = Self::load(&LANE_BITS);
        Self::equal(Self::and(Self::splat(bits), lanes), lanes)
    }

    intrinsics! {
        fn splat(value: u32) -> Word { vdupq_n_u32(value) }
        fn add(a: Word, b: Word) -> Word { vaddq_u32(a, b) }
        fn sub(a: Word, b: Word) -> Word { vsubq_u32(a, b) }
        fn mul(a: Word, b: Word) -> Word { vmulq_u32(a, b) }
        fn and(a: Word, b: Word) -> Word { vandq_u32(a, b) }
        fn or(a: Word, b: Word) -> Word { vorrq_u32(a, b) }
        fn xor(a: Word, b: Word) -> Word { veorq_u32(a, b) }
        fn shl(a: Word, count: Word) -> Word { vshlq_u32(a, signed(count)) }
        fn shr(a: Word, count: Word) -> Word { vshlq_u32(a, vnegq_s32(signed(count))) }
        fn shr_signed(a: Word, count: Word) -> Word {
            unsigned(vshlq_s32(signed(a), vnegq_s32(signed(count))))
        }
        fn min(a: Word, b: Word) -> Word { vminq_u32(a, b) }
        fn max(a: Word, b: Word) -> Word { vmaxq_u32(a, b) }
        fn min_signed(a: Word, b: Word) -> Word { unsigned(vminq_s32(signed(a), signed(b))) }
        fn max_signed(a: Word, b: Word) -> Word { unsigned(vmaxq_s32(signed(a), signed(b))) }
        fn abs(a: Word) -> Word { unsigned(vabsq_s32(signed(a))) }
        fn leading_zeros(a: Word) -> Word { vclzq_u32(a) }

        fn equal(a: Word, b: Word) -> Word { vceqq_u32(a, b) }
        fn less(a: Word, b: Word) -> Word { vcltq_u32(a, b) }
        fn less_signed(a: Word, b: Word) -> Word { vcltq_s32(signed(a), signed(b)) }
        fn select(mask: Word, if_set: Word, if_clear: Word) -> Word {
            vbslq_u32(mask, if_set, if_clear)
        }

        fn mask_bits(mask: Word) -> u32 { vaddvq_u32(vandq_u32(mask, Self::load(&LANE_BITS))) }
        fn mask_and(a: Word, b: Word) -> Word { vandq_u32(a, b) }
        fn mask_or(a: Word, b: Word) -> Word { vorrq_u32(a, b) }
        fn mask_xor(a: Word, b: Word) -> Word { veorq_u32(a, b) }

        fn join(low: Word, high: Word) -> Long {
            [
                vreinterpretq_s64_u32(vzip1q_u32(low, high)),
                vreinterpretq_s64_u32(vzip2q_u32(low, high)),
            ]
        }
        fn narrow(a: Long, shift: u32) -> Word {
            let count = vdupq_n_s64(-(shift as i64));
            low_words(vshlq_s64(a[0], count), vshlq_s64(a[1], count))
        }
        fn product(a: Word, b: Word) -> Long {
            [
                vreinterpretq_s64_u64(vmull_u32(vget_low_u32(a), vget_low_u32(b))),
                vreinterpretq_s64_u64(vmull_high_u32(a, b)),
            ]
        }
        fn product_signed(a: Word, b: Word) -> Long {
            let a = signed(a);
            let b = signed(b);
            [vmull_s32(vget_low_s32(a), vget_low_s32(b)), vmull_high_s32(a, b)]
        }
        fn long_add(a: Long, b: Long) -> Long { [vaddq_s64(a[0], b[0]), vaddq_s64(a[1], b[1])] }
        fn long_sub(a: Long, b: Long) -> Long { [vsubq_s64(a[0], b[0]), vsubq_s64(a[1], b[1])] }
        fn add_if_negative(a: Long, amount: i64) -> Long {
            let amount = vdupq_n_s64(amount);
            let low = vandq_s64(vshrq_n_s64::<63>(a[0]), amount);
            let high = vandq_s64(vshrq_n_s64::<63>(a[1]), amount);
            Self::long_add(a, [low, high])
        }
        fn quotient(a: Long, b: Long) -> Word {
            let low = vdivq_f64(vcvtq_f64_s64(a[0]), vcvtq_f64_s64(b[0]));
            let high = vdivq_f64(vcvtq_f64_s64(a[1]), vcvtq_f64_s64(b[1]));
            low_words(vcvtq_s64_f64(low), vcvtq_s64_f64(high))
        }
        fn root(a: Long) -> Word {
            let low = vsqrtq_f64(vcvtq_f64_s64(a[0]));
            let high = vsqrtq_f64(vcvtq_f64_s64(a[1]));
            low_words(vcvtq_s64_f64(low), vcvtq_s64_f64(high))
        }
    }
}
