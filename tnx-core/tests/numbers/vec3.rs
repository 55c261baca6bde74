use tnx_core::{Fixed32, Fixed64, Vec3, fx};

use crate::samples::{ONE, components, norm, samples, saturated, steps, wrapped};

fn squared_distance(a: Vec3, b: Vec3) -> i128 {
    components(a)
        .into_iter()
        .zip(components(b))
        .map(|(a, b)| (a - b).pow(2))
        .sum()
}

fn capped(square: i128) -> Fixed64 {
    Fixed64::from_bits(square.min(i64::MAX.into()) as i64)
}

fn root(square: i128) -> Fixed32 {
    wrapped(square.isqrt().min(i32::MAX.into()))
}

fn direction(v: Vec3) -> [f64; 3] {
    let parts = components(v).map(|part| part as f64);
    parts.map(|part| part / norm(parts).max(1.0))
}

#[test]
fn operators_work_on_each_component() {
    let each =
        |f: &dyn Fn(fn(Vec3) -> Fixed32) -> Fixed32| Vec3::new(f(|v| v.x), f(|v| v.y), f(|v| v.z));
    equals_model!(
        |a: Vec3, b: Vec3, k: Fixed32| -> Vec3 { (k * a + -b) / k - a * b },
        each(&|of| (k * of(a) + -of(b)) / k - of(a) * of(b))
    );
    equals_model!(
        |a: Vec3, b: Vec3, n: i32| -> Vec3 { n * a / b + a / n },
        each(&|of| n * of(a) / of(b) + of(a) / n)
    );
    equals_model!(
        |a: Vec3, b: Vec3, t: Fixed32| -> Vec3 { a.lerp(b, t).clamp(a, b.abs()) },
        each(&|of| of(a).lerp(of(b), t).clamp(of(a), of(b).abs()))
    );
    assert_eq!(
        Vec3::ZERO
            .with_x(fx!(1))
            .with_y(fx!(2))
            .with_z(fx!(-0.5))
            .to_string(),
        "[1, 2, -0.5]"
    );
}

#[test]
fn dot_and_cross_products_truncate_once_and_saturate() {
    equals_model!(|a: Vec3, b: Vec3| -> Fixed32 { a.dot(b) }, {
        let sum: i128 = components(a)
            .into_iter()
            .zip(components(b))
            .map(|(a, b)| a * b)
            .sum();
        saturated(sum / ONE)
    });
    equals_model!(|a: Vec3, b: Vec3| -> Vec3 { a.cross(b) }, {
        let a = components(a);
        let b = components(b);
        let part = |i: usize, j: usize| saturated((a[i] * b[j] - a[j] * b[i]) / ONE);
        Vec3::new(part(1, 2), part(2, 0), part(0, 1))
    });
}

#[test]
fn lengths_and_distances_are_exact_until_they_saturate() {
    equals_model!(
        |a: Vec3| -> Fixed64 { a.length_squared() },
        capped(squared_distance(a, Vec3::ZERO))
    );
    equals_model!(
        |a: Vec3| -> Fixed32 { a.length() },
        root(squared_distance(a, Vec3::ZERO))
    );
    equals_model!(
        |a: Vec3, b: Vec3| -> Fixed64 { a.distance_squared(b) },
        capped(squared_distance(a, b))
    );
    equals_model!(
        |a: Vec3, b: Vec3| -> Fixed32 { a.distance(b) },
        root(squared_distance(a, b))
    );
}

#[test]
fn normalize_is_accurate_and_symmetric_at_any_length() {
    for ((v,), unit) in every_form!(samples(), |v: Vec3| -> Vec3 { v.normalize() }) {
        for (actual, exact) in components(unit).into_iter().zip(direction(v)) {
            assert_within!(actual, exact * ONE as f64, 0.51, v);
        }
        if v.x != Fixed32::MIN {
            assert_eq!(v.with_x(-v.x).normalize(), unit.with_x(-unit.x));
        }
    }
    assert_eq!(Vec3::ZERO.normalize(), Vec3::ZERO);
}

#[test]
fn clamp_length_max_shortens_only_long_vectors() {
    for ((v, max), clamped) in every_form!(samples(), |v: Vec3, max: Fixed32| -> Vec3 {
        v.clamp_length_max(max)
    }) {
        let max = steps(max).max(0);
        if squared_distance(v, Vec3::ZERO) <= max * max {
            assert_eq!(clamped, v);
            continue;
        }
        for (actual, exact) in components(clamped).into_iter().zip(direction(v)) {
            assert_within!(
                actual,
                exact * max as f64,
                0.5 + max as f64 / (1 << 21) as f64,
                (v, max)
            );
        }
    }
}
