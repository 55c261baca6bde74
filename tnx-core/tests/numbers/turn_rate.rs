use tnx_core::lanes::Varying;
use tnx_core::{Angle, Dt, Fixed32, TurnRate, fx};

use crate::dt::time_steps;
use crate::samples::{ONE, samples, saturated, steps};

const LIMIT: i128 = 1 << 47;

fn size(rate: TurnRate) -> i128 {
    i128::from(rate.to_bits()).clamp(-LIMIT, LIMIT)
}

fn rate(steps: i128) -> TurnRate {
    TurnRate::from_bits(steps.clamp(-LIMIT, LIMIT) as i64)
}

#[test]
fn a_second_adds_up_to_the_rate_and_each_tick_turns_its_way() {
    for degrees in [fx!(270), fx!(-270), fx!(0.01), fx!(1234.5), fx!(-80_000)] {
        let turns = (0..512).map(|tick| TurnRate::from_degrees(degrees) * Dt::new(1, tick));
        assert!(
            turns
                .clone()
                .all(|turn| (turn.to_bits() as i32).signum() == degrees.to_bits().signum())
        );
        assert_eq!(
            turns.fold(Angle::ZERO, |sum, turn| sum + turn),
            Angle::from_degrees(degrees)
        );
    }
    let rates = samples::<TurnRate>().into_iter().map(|any| rate(size(any)));
    let inputs: Vec<_> = (rates.zip(time_steps()))
        .map(|(rate, (ticks, _))| (rate, Dt::new(ticks, 0)))
        .collect();
    for ((rate, dt), turn) in every_form!(inputs, |rate: TurnRate, dt: Dt| -> Angle { rate * dt }) {
        assert_eq!(
            turn.to_bits(),
            (size(rate) * i128::from(dt.ticks()) / 512) as u32
        );
    }
}

#[test]
fn arithmetic_truncates_and_saturates() {
    equals_model!(
        |a: TurnRate, b: Fixed32| -> TurnRate { a * b },
        rate(size(a) * steps(b) / ONE)
    );
    equals_model!(
        |a: TurnRate, n: i32| -> TurnRate { a * n },
        rate(size(a) * i128::from(n))
    );
    equals_model!(
        |a: TurnRate, n: i32| -> TurnRate { a / n },
        rate(size(a).checked_div(n.into()).unwrap_or(0))
    );
    equals_model!(
        |a: TurnRate, b: TurnRate| -> TurnRate { a * 1i32 - b * 1i32 },
        rate(size(a) - size(b))
    );
}

#[test]
fn degrees_and_radians_come_back_as_they_were() {
    let cases = every_form!(samples(), |x: Fixed32| -> (TurnRate, TurnRate) {
        Varying((Varying::<TurnRate, I>::from_degrees(x), Varying::<TurnRate, I>::from_radians(x)))
    } plain { (TurnRate::from_degrees(x), TurnRate::from_radians(x)) });
    for ((x,), (degrees, radians)) in cases {
        assert_eq!(degrees.to_degrees(), x);
        assert_within!(steps(radians.to_radians()), steps(x), 1, x);
    }
    equals_model!(
        |a: TurnRate| -> Fixed32 { a.to_degrees() },
        saturated((size(a) * 360 * ONE + (size(a).signum() << 31)) / (1 << 32))
    );
}
