use tnx_core::{Fixed32, Fixed64, Unit32, fx, lanes::Varying};

use crate::samples::{ONE, samples, saturated, steps, wrapped};

#[test]
fn sums_wrap() {
    equals_model!(
        |a: Fixed32, b: Fixed32| -> Fixed32 { a + b },
        wrapped(steps(a) + steps(b))
    );
    equals_model!(
        |a: Fixed32, b: Fixed32| -> Fixed32 { a - b },
        wrapped(steps(a) - steps(b))
    );
    equals_model!(|a: Fixed32| -> Fixed32 { -a }, saturated(-steps(a)));
    assert_eq!(
        [Fixed32::MAX, Fixed32::DELTA].iter().sum::<Fixed32>(),
        Fixed32::MIN
    );
}

#[test]
fn products_truncate_toward_zero_and_saturate() {
    assert_eq!(fx!(400) * fx!(400), Fixed32::MAX);
    equals_model!(
        |a: Fixed32, b: Fixed32| -> Fixed32 { a * b },
        saturated(steps(a) * steps(b) / ONE)
    );
    equals_model!(
        |a: Fixed32, n: i32| -> Fixed32 { n * a },
        saturated(steps(a) * n as i128)
    );
}

#[test]
fn quotients_truncate_toward_zero_and_a_zero_divisor_gives_zero() {
    let divide = |a: i128, b| saturated(a.checked_div(b).unwrap_or(0));
    equals_model!(
        |a: Fixed32, b: Fixed32| -> Fixed32 { a / b },
        divide(steps(a) * ONE, steps(b))
    );
    equals_model!(
        |a: Fixed32, n: i32| -> Fixed32 { a / n },
        divide(steps(a), n.into())
    );
    equals_model!(|a: Fixed32| -> Fixed32 { a / -7 }, divide(steps(a), -7));
}

#[test]
fn remainders_are_exact_and_a_zero_divisor_gives_the_dividend() {
    equals_model!(
        |a: Fixed32, b: Fixed32| -> Fixed32 { a % b },
        steps(a).checked_rem(steps(b)).map_or(a, wrapped)
    );
    equals_model!(
        |a: Fixed32, b: Fixed32| -> Fixed32 { a.rem_euclid(b) },
        steps(a).checked_rem_euclid(steps(b)).map_or(a, wrapped)
    );
}

#[test]
fn rounding_and_signs_match_floats() {
    let model = |a: Fixed32, f: fn(f64) -> f64| wrapped((f(a.to_num()) * ONE as f64) as i128);
    equals_model!(|a: Fixed32| -> Fixed32 { a.floor() }, model(a, f64::floor));
    equals_model!(|a: Fixed32| -> Fixed32 { a.ceil() }, model(a, f64::ceil));
    equals_model!(|a: Fixed32| -> Fixed32 { a.round() }, model(a, f64::round));
    equals_model!(|a: Fixed32| -> Fixed32 { a.trunc() }, model(a, f64::trunc));
    equals_model!(
        |a: Fixed32| -> Fixed32 { a.fract() },
        model(a, |a| a - a.floor())
    );
    equals_model!(
        |a: Fixed32| -> Fixed32 { a.abs() },
        saturated(steps(a).abs())
    );
    equals_model!(
        |a: Fixed32| -> Fixed32 { a.signum() },
        wrapped(steps(a).signum() * ONE)
    );
}

#[test]
fn clamp_and_lerp_are_exact() {
    equals_model!(
        |a: Fixed32, low: Fixed32, high: Fixed32| -> Fixed32 { a.clamp(low, high) },
        wrapped(steps(a).max(steps(low)).min(steps(high)))
    );
    equals_model!(
        |a: Fixed32, b: Fixed32, t: Fixed32| -> Fixed32 { a.lerp(b, t) },
        saturated(steps(a) + (steps(b) - steps(a)) * steps(t) / ONE)
    );
}

#[test]
fn square_roots_round_down() {
    equals_model!(
        |a: Fixed32| -> Fixed32 { a.sqrt() },
        wrapped((steps(a).max(0) * ONE).isqrt())
    );

    // Floats go wrong just beside a large square.
    let beside_squares = samples::<Fixed32>()
        .into_iter()
        .flat_map(|a| [-1, 0, 1].map(|by| a.squared() + Fixed64::from_bits(by)));
    let inputs: Vec<_> = beside_squares
        .chain(samples())
        .map(|square| (square,))
        .collect();
    for ((square,), root) in every_form!(inputs, |square: Fixed64| -> Fixed32 { square.sqrt() }) {
        assert_eq!(
            root.to_bits() as i64,
            square.to_bits().max(0).isqrt().min(i32::MAX.into())
        );
    }
}

#[test]
fn squares_are_exact() {
    equals_model!(
        |a: Fixed32| -> Fixed64 { a.squared() },
        Fixed64::from_bits(steps(a).pow(2) as i64)
    );
    equals_model!(
        |a: Fixed64, b: Fixed64| -> Fixed64 { a.max(b) - a.min(b) },
        Fixed64::from_bits(a.to_bits().abs_diff(b.to_bits()) as i64)
    );
}

#[test]
fn integers_convert_alike_in_lanes() {
    every_form!(samples(), |n: i64| -> (Unit32, Fixed64) {
        Varying((Varying::<Unit32, I>::from_num(n), Varying::<Fixed64, I>::from_num(n)))
    } plain { (Unit32::from_num(n), Fixed64::from_num(n)) });
    every_form!(samples(), |n: u32| -> Fixed32 { Varying::<Fixed32, I>::from_num(n) } plain { saturated(i128::from(n) * ONE) });
    every_form!(samples(), |n: u64| -> Fixed64 { Varying::<Fixed64, I>::from_num(n) } plain { Fixed64::from_num(n) });
    every_form!(samples(), |n: i8| -> Unit32 { Varying::<Unit32, I>::from_num(n) } plain { Unit32::from_num(n) });
    equals_model!(
        |a: Fixed64| -> i16 { a.to_num() },
        (a.to_bits() >> 28).clamp(-32768, 32767) as i16
    );
    equals_model!(|a: Unit32| -> i32 { a.to_num() }, a.to_bits() >> 30);
    equals_model!(|a: Fixed64| -> i64 { a.to_num() }, a.to_bits() >> 28);
    every_form!(samples(), |n: i64| -> Fixed32 { Varying::<Fixed32, I>::from_num(n) } plain { Fixed32::from_num(n) });
    equals_model!(|a: Fixed32| -> i32 { a.to_num() }, a.to_bits() >> 14);
    equals_model!(
        |a: Fixed32| -> u8 { a.to_num() },
        (a.to_bits() >> 14).clamp(0, 255) as u8
    );
    equals_model!(
        |a: Fixed32| -> u64 { a.to_num() },
        (a.to_bits() >> 14).max(0) as u64
    );
}

#[test]
fn no_float_makes_a_conversion_panic() {
    assert_eq!(Fixed32::from_num(-1.5f32), fx!(-1.5));
    assert_eq!(Fixed32::from_num(f64::NAN), Fixed32::ZERO);
    assert_eq!(Fixed32::from_num(f64::INFINITY), Fixed32::MAX);
    assert_eq!(Fixed32::from_num(-1e30), Fixed32::MIN);
    assert_eq!(Unit32::from_num(2.0), Unit32::MAX);
}

#[test]
fn units_round_to_nearest() {
    let rounded =
        |value: i128, bits: u32| (value + value.signum() * (1 << (bits - 1))) / (1 << bits);
    equals_model!(
        |a: Unit32| -> Fixed32 { a.to_fixed() },
        wrapped(rounded(a.to_bits().into(), 16))
    );
    equals_model!(
        |a: Unit32, b: Unit32| -> Unit32 { a * b },
        Unit32::from_bits(
            saturated(rounded(a.to_bits() as i128 * b.to_bits() as i128, 30)).to_bits()
        )
    );
    assert_eq!(Unit32::from_fixed(fx!(3)), Unit32::MAX);
    assert_eq!(Unit32::from_fixed(fx!(-0.25)), Unit32::from_num(-0.25));
}
