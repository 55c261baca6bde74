use tnx_core::{Angle, Dt, Fixed32, Quat, Unit32, Vec3, fx, lanes::Varying};

use crate::{
    angle::radians,
    dt::time_steps,
    samples::{components, norm, samples},
};

type Exact = [f64; 4];

const STEPS: f64 = (1 << 30) as f64;

fn exact(q: Quat) -> Exact {
    [q.x, q.y, q.z, q.w].map(Unit32::to_num)
}

fn floats(v: Vec3) -> [f64; 3] {
    [v.x, v.y, v.z].map(Fixed32::to_num)
}

fn product([ax, ay, az, aw]: Exact, [bx, by, bz, bw]: Exact) -> Exact {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

fn about(axis: Vec3, radians: f64) -> Exact {
    if axis == Vec3::ZERO {
        return exact(Quat::IDENTITY);
    }
    let [x, y, z] = floats(axis).map(|part| part / norm(floats(axis)) * (radians / 2.0).sin());
    [x, y, z, (radians / 2.0).cos()]
}

fn normalized(q: Exact) -> Exact {
    if norm(q) == 0.0 {
        exact(Quat::IDENTITY)
    } else {
        q.map(|part| part / norm(q))
    }
}

fn rounded(q: Exact) -> Quat {
    let [x, y, z, w] = q.map(Unit32::from_num);
    Quat::new(x, y, z, w)
}

fn unit(q: Quat) -> Quat {
    rounded(normalized(exact(q)))
}

/// The largest error of a component, in steps.
fn error(actual: Quat, expected: Exact) -> f64 {
    exact(actual)
        .into_iter()
        .zip(expected)
        .map(|(a, b)| (a - b).abs() * STEPS)
        .fold(0.0, f64::max)
}

#[test]
fn products_round_once_to_the_nearest_step() {
    let inputs: Vec<_> = samples()
        .into_iter()
        .map(|(a, b)| (unit(a), unit(b)))
        .collect();
    for ((a, b), q) in every_form!(inputs, |a: Quat, b: Quat| -> Quat { a * b }) {
        assert_within!(error(q, product(exact(a), exact(b))), 0, 0.500_001, (a, b));
        assert_eq!(-a * b, -q);
        assert_eq!(a * Quat::default(), a);
        assert_within!(error(a * a.inverse(), exact(Quat::IDENTITY)), 0, 3, a);
        let dot: f64 = exact(a).into_iter().zip(exact(b)).map(|(a, b)| a * b).sum();
        assert_within!(a.dot(b).to_bits(), dot * STEPS, 0.500_001, (a, b));
    }
}

#[test]
fn turning_a_vector_is_accurate_at_any_length() {
    let inputs: Vec<_> = samples::<(Quat, Vec3)>()
        .into_iter()
        .map(|(q, v)| (unit(q), v / 2))
        .collect();
    for ((q, v), turned) in every_form!(inputs, |q: Quat, v: Vec3| -> Vec3 { q * v }) {
        let [x, y, z] = components(v).map(|part| part as f64);
        let expected = product(
            product(normalized(exact(q)), [x, y, z, 0.0]),
            normalized(exact(q.conjugate())),
        );
        for (actual, expected) in components(turned).into_iter().zip(expected) {
            assert_within!(
                actual,
                expected,
                0.5 + norm([x, y, z]) / (1 << 26) as f64,
                (q, v)
            );
        }
        assert_eq!(Quat::IDENTITY * v, v);
    }
}

#[test]
fn rotations_from_an_axis_and_an_angle_are_accurate() {
    let cases = every_form!(samples(), |axis: Vec3, angle: Angle| -> Quat { Varying::<Quat, I>::from_axis_angle(axis, angle) } plain { Quat::from_axis_angle(axis, angle) });
    for ((axis, angle), q) in cases {
        let error_about = |q, axis| error(q, about(axis, radians(angle)));
        assert_within!(error_about(q, axis), 0, 6, (axis, angle));
        assert_within!(
            error_about(Quat::from_rotation_x(angle), Vec3::X),
            0,
            3,
            angle
        );
        assert_within!(
            error_about(Quat::from_rotation_y(angle), Vec3::Y),
            0,
            3,
            angle
        );
        assert_within!(
            error_about(Quat::from_rotation_z(angle), Vec3::Z),
            0,
            3,
            angle
        );
    }
}

#[test]
fn a_scaled_axis_turns_by_its_length() {
    let cases = every_form!(samples(), |v: Vec3| -> Quat { Varying::<Quat, I>::from_scaled_axis(v) } plain { Quat::from_scaled_axis(v) });
    for ((v,), q) in cases {
        let radians = norm(floats(v));
        assert_within!(error(q, about(v, radians)), 0, 8.0 + 2.0 * radians, v);
    }
}

#[test]
fn any_quaternion_has_a_length_and_normalizes() {
    for ((q,), unit) in every_form!(samples(), |q: Quat| -> Quat { q.normalize() }) {
        assert_within!(error(unit, normalized(exact(q))), 0, 4, q);
    }
    equals_model!(|q: Quat| -> Unit32 { q.length() }, {
        let squares: i128 = [q.x, q.y, q.z, q.w]
            .map(|part| (part.to_bits() as i128).pow(2))
            .iter()
            .sum();
        Unit32::from_bits(squares.isqrt().min(i32::MAX.into()) as i32)
    });
    assert_eq!(
        Quat::new(Unit32::MIN, Unit32::MIN, Unit32::MIN, Unit32::MIN).length(),
        Unit32::MAX
    );
}

#[test]
fn lerp_takes_the_short_way() {
    let inputs: Vec<_> = samples::<(Quat, Quat, Fixed32)>()
        .into_iter()
        .map(|(a, b, t)| (unit(a), unit(b), t % fx!(1.2)))
        .collect();
    for ((a, b, t), q) in every_form!(inputs, |a: Quat, b: Quat, t: Fixed32| -> Quat {
        a.lerp(b, t)
    }) {
        let from = exact(a);
        let to = exact(if a.dot(b) < Unit32::ZERO { -b } else { b });
        let weight = t.to_num::<f64>().clamp(0.0, 1.0);
        let blend = [0, 1, 2, 3].map(|part| from[part] + (to[part] - from[part]) * weight);
        assert_within!(error(q, normalized(blend)), 0, 6, (a, b, t));
    }
}

#[test]
fn one_step_is_accurate_for_slow_and_fast_turns() {
    let inputs: Vec<_> = samples()
        .into_iter()
        .zip(time_steps())
        .map(|((q, v), (ticks, phase))| (unit(q), v, Dt::new(ticks, phase)))
        .collect();
    for (input @ (q, v, dt), turned) in every_form!(inputs, |q: Quat, v: Vec3, dt: Dt| -> Quat {
        q.integrate(v, dt)
    }) {
        let seconds = dt.ticks() as f64 / 512.0;
        let radians = norm(floats(v)) * seconds;
        let slow = floats(v).iter().all(|part| part.abs() * seconds < 0.125);
        let bound = if slow { 3.0 } else { 8.0 + 2.0 * radians };
        assert_within!(
            error(turned, product(about(v, radians), exact(q))),
            0,
            bound,
            input
        );
        if radians == 0.0 {
            assert_eq!(turned, q);
        }
    }
}

#[test]
fn spinning_keeps_its_rate_and_its_length() {
    let seconds = if cfg!(debug_assertions) { 60 } else { 3 * 3600 };
    let creeping = Vec3::ZERO.with_x(Fixed32::DELTA);
    let slow = Vec3::new(fx!(0), fx!(0.2), fx!(0.4));
    // A stride of two is a hook that turns only on odd ticks.
    for (v, stride) in [
        (creeping, 1),
        (slow, 1),
        (slow, 2),
        (slow * 100, 1),
        (slow * -1000, 1),
    ] {
        let mut q = Quat::IDENTITY;
        for call in 0..seconds * 512 {
            q = q.integrate(v, Dt::new(1, call * stride + 1));
            assert_within!(norm(exact(q)), 1, 1e-6, (v, call));
        }
        let expected = about(v, norm(floats(v)) * seconds as f64);
        let per_second = if v == slow * -1000 { 2e-6 } else { 5e-7 };
        assert_within!(
            error(q, expected) / STEPS,
            0,
            per_second * seconds as f64,
            v
        );
    }
}

#[test]
fn widths_agree_even_on_quaternions_that_are_no_rotation() {
    every_form!(samples(), |a: Quat,
                            b: Quat,
                            v: Vec3,
                            dt: Dt,
                            t: Fixed32|
     -> Vec3 {
        (a * b).integrate(v, dt).lerp(a, t) * (b * v * dt)
    });
}
