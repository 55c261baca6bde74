//! The scalar back end, which defines what every other one must compute.

use super::backend::{Backend, Isa};

/// One lane of plain integers: the fallback on any CPU, and the width of the plain maths.
#[derive(Clone, Copy, Debug)]
pub struct OneLane;

impl Isa for OneLane {}

macro_rules! inlined {
    ($($function:item)*) => {$(#[inline(always)] $function)*};
}

impl Backend for OneLane {
    const WIDTH: usize = 1;
    type Word = u32;
    type Mask = bool;
    type Long = i64;

    inlined! {
        fn splat(value: u32) -> u32 { value }
        fn load(from: &[u32]) -> u32 { from[0] }
        fn store(a: u32, to: &mut [u32]) { to[0] = a }

        fn add(a: u32, b: u32) -> u32 { a.wrapping_add(b) }
        fn sub(a: u32, b: u32) -> u32 { a.wrapping_sub(b) }
        fn mul(a: u32, b: u32) -> u32 { a.wrapping_mul(b) }
        fn and(a: u32, b: u32) -> u32 { a & b }
        fn or(a: u32, b: u32) -> u32 { a | b }
        fn xor(a: u32, b: u32) -> u32 { a ^ b }
        fn shl(a: u32, count: u32) -> u32 { a.wrapping_shl(count) }
        fn shr(a: u32, count: u32) -> u32 { a.wrapping_shr(count) }
        fn shr_signed(a: u32, count: u32) -> u32 { (a as i32).wrapping_shr(count) as u32 }
        fn min(a: u32, b: u32) -> u32 { a.min(b) }
        fn max(a: u32, b: u32) -> u32 { a.max(b) }
        fn min_signed(a: u32, b: u32) -> u32 { (a as i32).min(b as i32) as u32 }
        fn max_signed(a: u32, b: u32) -> u32 { (a as i32).max(b as i32) as u32 }
        fn abs(a: u32) -> u32 { (a as i32).unsigned_abs() }
        fn leading_zeros(a: u32) -> u32 { a.leading_zeros() }

        fn equal(a: u32, b: u32) -> bool { a == b }
        fn less(a: u32, b: u32) -> bool { a < b }
        fn less_signed(a: u32, b: u32) -> bool { (a as i32) < b as i32 }
        fn select(mask: bool, if_set: u32, if_clear: u32) -> u32 {
            std::hint::select_unpredictable(mask, if_set, if_clear)
        }

        fn mask_from_bits(bits: u32) -> bool { bits & 1 != 0 }
        fn mask_bits(mask: bool) -> u32 { mask as u32 }
        fn mask_and(a: bool, b: bool) -> bool { a & b }
        fn mask_or(a: bool, b: bool) -> bool { a | b }
        fn mask_xor(a: bool, b: bool) -> bool { a ^ b }

        fn join(low: u32, high: u32) -> i64 { ((high as i64) << 32) | low as i64 }
        fn narrow(a: i64, shift: u32) -> u32 { (a >> shift) as u32 }
        fn product(a: u32, b: u32) -> i64 { (a as u64 * b as u64) as i64 }
        fn product_signed(a: u32, b: u32) -> i64 { a as i32 as i64 * b as i32 as i64 }
        fn long_add(a: i64, b: i64) -> i64 { a.wrapping_add(b) }
        fn long_sub(a: i64, b: i64) -> i64 { a.wrapping_sub(b) }
        fn add_if_negative(a: i64, amount: i64) -> i64 { a.wrapping_add((a >> 63) & amount) }
        fn scaled_product(a: u32, b: u32, shift: u32) -> u32 {
            (Self::product_signed(a, b) / (1 << shift)) as u32
        }
        fn saturating_product(a: u32, b: u32, shift: u32) -> u32 {
            (Self::product_signed(a, b) / (1 << shift)).clamp(i32::MIN.into(), i32::MAX.into()) as u32
        }
        fn quotient(a: i64, b: i64) -> u32 { (a / b) as u32 }
        fn root(a: i64) -> u32 { (a as f64).sqrt() as u32 }
    }
}
