use std::panic::catch_unwind;

use tnx_core::lanes::{Mask, Varying, ops, primitive_methods::*};

use crate::samples::samples;

/// Checks the operators and methods that every integer has against the standard ones.
macro_rules! match_std {
    ($($name:ident: $t:ident as $unsigned:ident),*) => {$(
        #[test]
        fn $name() {
            every_form!(samples(), |a: $t, b: $t, n: u32| -> ([$t; 17], [u32; 4], [bool; 6], $unsigned) {
                let all = Mask::all();
                Varying((
                    Varying([
                        a + b, a - b, a * b, -a, a & b, a | b, a ^ b, !a, a << n, a >> n,
                        $t::__widefn_min(all, a, b),
                        $t::__widefn_max(all, a, b),
                        $t::__widefn_saturating_add(all, a, b),
                        $t::__widefn_saturating_sub(all, a, b),
                        $t::__widefn_rotate_right(all, a, n),
                        $t::__widefn_pow(all, a, n & 15),
                        $t::__widefn_isqrt(all, a & $t::MAX),
                    ]),
                    Varying([
                        $t::__widefn_count_ones(all, a),
                        $t::__widefn_leading_zeros(all, a),
                        $t::__widefn_trailing_zeros(all, a),
                        ops::cast(all, a),
                    ]),
                    Varying([
                        ops::eq(all, a, b), ops::ne(all, a, b), ops::lt(all, a, b),
                        ops::le(all, a, b), ops::gt(all, a, b), ops::ge(all, a, b),
                    ]),
                    $t::__widefn_abs_diff(all, a, b),
                ))
            } plain {(
                [
                    a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.wrapping_neg(),
                    a & b, a | b, a ^ b, !a, a.wrapping_shl(n), a.wrapping_shr(n),
                    a.min(b), a.max(b), a.saturating_add(b), a.saturating_sub(b),
                    a.rotate_right(n), a.wrapping_pow(n & 15), (a & $t::MAX).isqrt(),
                ],
                [a.count_ones(), a.leading_zeros(), a.trailing_zeros(), a as u32],
                [a == b, a != b, a < b, a <= b, a > b, a >= b],
                a.abs_diff(b),
            )});

            // Lanes that would divide by zero are switched off, as an `if` would do.
            every_form!(samples(), |a: $t, b: $t| -> Option<[$t; 4]> {
                let exec = !b.equals(Varying::splat(0));
                Varying::some_where(exec, Varying([
                    ops::div(exec, a, b),
                    ops::rem(exec, a, b),
                    $t::__widefn_div_euclid(exec, a, b),
                    $t::__widefn_rem_euclid(exec, a, b),
                ]))
            } plain {
                (b != 0).then(|| [
                    a.wrapping_div(b), a.wrapping_rem(b),
                    a.wrapping_div_euclid(b), a.wrapping_rem_euclid(b),
                ])
            });
        }
    )*};
}

match_std! {
    i8_matches_std: i8 as u8,
    u16_matches_std: u16 as u16,
    i32_matches_std: i32 as u32,
    u32_matches_std: u32 as u32,
    i64_matches_std: i64 as u64,
    usize_matches_std: usize as usize
}

#[test]
fn a_divisor_that_all_lanes_share_divides_exactly() {
    let divisors = samples::<u32>();
    let inputs: Vec<_> = samples::<u32>()
        .into_iter()
        .enumerate()
        .map(|(case, a)| (a, divisors[case / 16].max(1)))
        .collect();
    every_form!(inputs, |a: u32, b: u32| -> u32 { a / b });
    every_form!(inputs, |a: u32, b: u32| -> u64 { ops::cast::<u64, _, _>(Mask::all(), a) % ops::cast::<u64, _, _>(Mask::all(), b) } plain { (a % b).into() });
    every_form!(samples(), |a: i32| -> i32 { a / -10 + a % 7 + a / 8 });
    every_form!(samples(), |a: u32, b: u32| -> bool { u32::__widefn_is_multiple_of(Mask::all(), a, b) } plain { a.is_multiple_of(b) });
}

#[test]
fn signs_and_casts_match_std() {
    every_form!(samples(), |a: i16, b: i64, yes: bool| -> ([i16; 3], [u64; 3], i32, [bool; 2]) {
        let all = Mask::all();
        Varying((
            Varying([i16::__widefn_abs(all, a), i16::__widefn_signum(all, a), ops::cast(all, b)]),
            Varying([i64::__widefn_unsigned_abs(all, b), ops::cast(all, a), ops::cast(all, yes)]),
            i32::__widefn_clamp(all, i32::__widefn_from(all, a), Varying::splat(-9), Varying::splat(99)),
            Varying([i64::__widefn_is_negative(all, b), i16::__widefn_is_positive(all, a)]),
        ))
    } plain {(
        [a.wrapping_abs(), a.signum(), b as i16],
        [b.unsigned_abs(), a as u64, yes as u64],
        i32::from(a).clamp(-9, 99),
        [b.is_negative(), a.is_positive()],
    )});
}

#[test]
fn literals_take_their_types_as_in_plain_rust() {
    every_form!(samples(), |x: u8, n: i64| -> (u8, u32, i64) {
        let all = Mask::all();
        let six = ops::mul(all, Varying::splat(2), Varying::splat(3));
        let bit = ops::shl(all, Varying::splat(1), n);
        let half = ops::div(all, Varying::splat(5_000_000_000), Varying::splat(2));
        Varying((ops::add(all, ops::mul(all, six, x), Varying::splat(1)), bit, half))
    } plain { (x.wrapping_mul(6).wrapping_add(1), 1 << (n & 31), 2_500_000_000) });
}

#[test]
fn a_running_lane_that_divides_by_zero_panics() {
    let panic = catch_unwind(|| in_lanes!([(1,), (0,)], |b: i32| -> i32 { Varying::splat(6) / b }));
    assert_eq!(
        panic.unwrap_err().downcast_ref(),
        Some(&"attempt to divide by zero")
    );
}
