use tnx_core::{Angle, Dt, Fixed32, TICK_RATE, TurnRate, Vec3, fx};

use crate::samples::{samples, steps, wrapped};

/// Steps of one tick, of a few, and of any length, both in runs and mixed within a register.
pub fn time_steps() -> impl Iterator<Item = (u32, u64)> {
    samples::<(u32, u64)>()
        .into_iter()
        .enumerate()
        .map(|(case, (any, phase))| ([1, 1, 8, any % 3, any % 600, any][case / 16 % 6], phase))
}

#[test]
fn a_share_is_the_dithered_product() {
    let inputs: Vec<_> = samples()
        .into_iter()
        .zip(time_steps())
        .map(|(v, (ticks, phase))| (v, Dt::new(ticks, phase)))
        .collect();
    let cases = every_form!(inputs, |v: Fixed32, dt: Dt| -> Fixed32 { dt * v });
    for (((v, _), share), (ticks, phase)) in cases.into_iter().zip(time_steps()) {
        let dither: i128 = (0..9)
            .map(|bit| (phase as i128 >> bit & 1) << (8 - bit))
            .sum();
        let size = (steps(v).abs() * ticks as i128 + dither) >> 9;
        assert_eq!(
            share,
            wrapped(size * steps(v).signum()),
            "{v} over {ticks} ticks"
        );
    }
}

#[test]
fn any_512_ticks_add_up_to_the_rate() {
    for (v, angle, start) in samples::<(Vec3, Angle, u32)>().into_iter().take(100) {
        let second = || (0..TICK_RATE as u64).map(|tick| Dt::new(1, start as u64 + tick));
        assert_eq!(second().map(|dt| v * dt).sum::<Vec3>(), v);
        assert_eq!(
            second().fold(Angle::ZERO, |sum, dt| sum
                + TurnRate::from_angle(angle) * dt),
            angle
        );
    }
}

#[test]
fn longer_steps_lose_nothing_either() {
    for steps in [1, -3, 100, -70_001] {
        let v = Fixed32::from_bits(steps);
        assert_eq!(
            (0..512).map(|phase| v * Dt::new(8, phase)).sum::<Fixed32>(),
            v * 8
        );
        assert_eq!(v * Dt::new(0, 511), Fixed32::ZERO);
    }
    assert_eq!(Dt::new(128, 0).seconds(), fx!(0.25));
}

#[test]
fn damping_follows_the_exponential_and_never_overshoots() {
    let inputs: Vec<_> = samples()
        .into_iter()
        .zip(time_steps())
        .map(|((v, rate), (ticks, phase))| (v, rate, Dt::new(ticks, phase)))
        .collect();
    for (input @ (v, rate, dt), damped) in every_form!(inputs, |v: Vec3,
                                                                rate: Fixed32,
                                                                dt: Dt|
     -> Vec3 { v.damp(rate, dt) })
    {
        let kept = (-rate.to_num::<f64>().max(0.0) * dt.ticks() as f64 / TICK_RATE as f64).exp();
        let before = steps(v.x);
        let after = steps(damped.x);
        assert_within!(
            after,
            before as f64 * kept,
            1.0 + before.abs() as f64 / (1 << 30) as f64,
            input
        );
        assert!(
            after.abs() <= before.abs() && after * before >= 0,
            "{input:?}"
        );
        assert_eq!(
            (damped.y, damped.z),
            (v.y.damp(rate, dt), v.z.damp(rate, dt))
        );
        if rate <= Fixed32::ZERO || dt.ticks() == 0 {
            assert_eq!(damped, v);
        }
    }
}

fn damp_for(seconds: u64, value: Fixed32, rate: Fixed32) -> Fixed32 {
    (0..seconds * 512).fold(value, |value, tick| value.damp(rate, Dt::new(1, tick)))
}

#[test]
fn rounding_errors_of_damping_mostly_cancel() {
    // Rounding every tick the same way would be about 256 steps out after a second.
    for (value, rate) in [
        (fx!(10), fx!(1)),
        (fx!(-0.01), fx!(0.1)),
        (fx!(200), fx!(5)),
    ] {
        let exact = steps(value) as f64 * (-rate.to_num::<f64>()).exp();
        assert_within!(steps(damp_for(1, value, rate)), exact, 20, (value, rate));
    }
}

#[test]
fn even_the_slowest_damping_reaches_zero() {
    assert_eq!(
        damp_for(5, Fixed32::from_bits(-5), Fixed32::DELTA),
        Fixed32::ZERO
    );
    assert_eq!(damp_for(5, Fixed32::MAX, fx!(5)), Fixed32::ZERO);
}
