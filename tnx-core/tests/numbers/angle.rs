use std::f64::consts::{PI, TAU};

use tnx_core::{Angle, Fixed32, fx, lanes::Varying};

use crate::samples::{CASES, ONE, Source, samples, steps};

const STEPS: f64 = ONE as f64;
const TURN: f64 = (1u64 << 32) as f64;

pub fn radians(angle: Angle) -> f64 {
    angle.to_bits() as i32 as f64 / TURN * TAU
}

/// How far apart two angles are, the short way round.
fn gap(a: f64, b: f64) -> f64 {
    (a - b + PI).rem_euclid(TAU) - PI
}

fn angles() -> Vec<(Angle,)> {
    let mut source = Source(3);
    (0..CASES)
        .map(|_| (Angle::from_bits(source.bits()),))
        .chain(samples())
        .collect()
}

#[test]
fn sine_and_cosine_are_accurate_and_symmetric() {
    for ((angle,), (sine, cosine)) in every_form!(angles(), |angle: Angle| -> (Fixed32, Fixed32) {
        angle.sin_cos()
    }) {
        assert_within!(steps(sine), radians(angle).sin() * STEPS, 0.56, angle);
        assert_within!(steps(cosine), radians(angle).cos() * STEPS, 0.56, angle);
        assert_eq!(((-angle).sin(), (-angle).cos()), (-sine, cosine));
    }
}

#[test]
fn any_number_of_radians_keeps_that_accuracy() {
    for ((x,), (sine, cosine)) in every_form!(samples(), |x: Fixed32| -> (Fixed32, Fixed32) {
        x.sin_cos()
    }) {
        assert_within!(steps(sine), x.to_num::<f64>().sin() * STEPS, 0.56, x);
        assert_within!(steps(cosine), x.to_num::<f64>().cos() * STEPS, 0.56, x);
        assert_eq!((x.sin(), x.cos()), (sine, cosine));
    }
}

#[test]
fn atan2_is_accurate_at_any_distance() {
    let cases = every_form!(samples(), |y: Fixed32, x: Fixed32| -> Angle { Varying::<Angle, I>::atan2(y, x) } plain { Angle::atan2(y, x) });
    for ((y, x), angle) in cases {
        assert_within!(
            gap(radians(angle), y.to_num::<f64>().atan2(x.to_num())),
            0,
            1.2e-6,
            (y, x)
        );
    }
    for ((y, x), angle) in every_form!(samples(), |y: Fixed32, x: Fixed32| -> Fixed32 {
        y.atan2(x)
    }) {
        assert_within!(
            steps(angle),
            y.to_num::<f64>().atan2(x.to_num()) * STEPS,
            0.53,
            (y, x)
        );
    }
}

#[test]
fn atan2_is_exact_on_the_axes_and_diagonals() {
    let compass = [
        (0, 1),
        (1, 1),
        (1, 0),
        (1, -1),
        (0, -1),
        (-1, -1),
        (-1, 0),
        (-1, 1),
    ];
    for size in [Fixed32::DELTA, fx!(3), Fixed32::MAX] {
        for (eighths, (y, x)) in (0..).zip(compass) {
            assert_eq!(Angle::atan2(size * y, size * x).to_bits(), eighths << 29);
        }
    }
}

#[test]
fn degrees_and_radians_convert_to_the_nearest_step() {
    let cases = every_form!(samples(), |x: Fixed32| -> Angle { Varying::<Angle, I>::from_degrees(x) } plain { Angle::from_degrees(x) });
    for ((x,), angle) in cases {
        assert_within!(
            gap(radians(angle), x.to_num::<f64>().to_radians()),
            0,
            0.501 * TAU / TURN,
            x
        );
    }
    let cases = every_form!(samples(), |x: Fixed32| -> Angle { Varying::<Angle, I>::from_radians(x) } plain { Angle::from_radians(x) });
    for ((x,), angle) in cases {
        assert_within!(gap(radians(angle), x.to_num()), 0, TAU / TURN, x);
    }
    for ((angle,), degrees) in
        every_form!(angles(), |angle: Angle| -> Fixed32 { angle.to_degrees() })
    {
        assert_within!(
            steps(degrees),
            radians(angle).to_degrees() * STEPS,
            0.500_001,
            angle
        );
    }
    for ((angle,), x) in every_form!(angles(), |angle: Angle| -> Fixed32 { angle.to_radians() }) {
        assert_within!(steps(x), radians(angle) * STEPS, 0.51, angle);
    }
}

#[test]
fn scaling_reads_an_angle_as_signed() {
    let signed = |angle: Angle| angle.to_bits() as i32 as i128;
    let wrapped = |bits: i128| Angle::from_bits(bits as u32);
    equals_model!(
        |a: Angle, k: Fixed32| -> Angle { k * a },
        wrapped(signed(a) * steps(k) / ONE)
    );
    equals_model!(
        |a: Angle, n: i32| -> Angle { a * n + a / n },
        wrapped(signed(a) * n as i128 + signed(a).checked_div(n.into()).unwrap_or(0))
    );
    let from = Angle::from_degrees(fx!(160));
    let to = Angle::from_degrees(fx!(-160));
    assert_eq!(from.lerp(to, fx!(0.75)).to_string(), "-170°");
}
