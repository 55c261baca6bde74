use std::collections::HashSet;

use tnx_core::{
    Angle, Fixed32, Rng, Vec3, fx,
    lanes::{Mask, Varying, blank},
};

use crate::samples::{ONE, components, norm, samples};

const DRAWS: u32 = 1 << 15;

/// Checks that buckets, numbered below `count`, are as even as chance makes them: no less, no more.
#[track_caller]
fn assert_even(count: u32, mut bucket: impl FnMut(u32) -> u32) {
    let mut hits = vec![0.0; count as usize];
    for draw in 0..DRAWS {
        hits[bucket(draw) as usize] += 1.0;
    }
    let expected = DRAWS as f64 / count as f64;
    let freedom = count as f64 - 1.0;
    let chi_square: f64 = hits
        .iter()
        .map(|hits| (hits - expected) * (hits - expected) / expected)
        .sum();
    assert_within!(chi_square, freedom, 4.5 * (2.0 * freedom).sqrt(), count);
}

#[test]
fn every_width_draws_the_same() {
    every_form!(samples(), |seed: u64, key: u32, p: Fixed32| -> (u32, Fixed32, bool, Angle, Vec3, Rng) {
        let mut rng = Varying::<Rng, I>::new(seed).fork(key);
        Varying((rng.next_u32(), rng.next_fixed(), rng.chance(p), rng.angle(), rng.direction(), rng))
    } plain {
        let mut rng = Rng::new(seed).fork(key);
        (rng.next_u32(), rng.next_fixed(), rng.chance(p), rng.angle(), rng.direction(), rng)
    });
}

#[test]
fn a_lane_that_is_not_running_draws_nothing() {
    every_form!(samples(), |rng: Rng, running: bool| -> Rng {
        let (mut rng, exec): (_, Mask<I>) = (rng, running.0);
        blank::<Rng>().__wide_range(exec, &mut rng, Varying::splat(1), Varying::splat(7));
        rng
    } plain {
        let mut rng = rng;
        if running {
            rng.range(1, 7);
        }
        rng
    });
}

#[test]
fn ranges_are_half_open_and_an_empty_one_gives_its_start() {
    macro_rules! check {
        ($($type:ty),*) => {$(
            let cases = every_form!(samples(), |rng: Rng, low: $type, high: $type| -> $type {
                { rng }.range(low, high)
            });
            for ((_, low, high), value) in cases {
                assert!(if low < high { (low..high).contains(&value) } else { value == low });
            }
        )*};
    }
    check!(Fixed32, i32, u32);
}

#[test]
fn draws_are_even_alone_and_in_pairs() {
    for mut rng in [Rng::default(), Rng::new(0), Rng::new(1).fork(2)] {
        for shift in [0, 8, 16, 24] {
            assert_even(256, |_| rng.next_u32() >> shift & 255);
            assert_even(256, |_| {
                (rng.next_u32() >> shift & 15) << 4 | rng.next_u32() >> shift & 15
            });
        }
        assert_even(100, |_| (rng.range(-50, 50) + 50) as u32);
        assert_even(64, |_| (rng.next_fixed() * 64).to_num());
    }
}

#[test]
fn neighbouring_seeds_and_forks_are_unrelated() {
    let root = Rng::new(9);
    let streams: [&dyn Fn(u32) -> Rng; 6] = [
        &|n| Rng::new(n.into()),
        &|n| Rng::new((n as u64) << 32),
        &|n| root.fork(n),
        &|n| root.fork(n << 16),
        &|n| root.fork(n).fork(0),
        &|n| root.fork(n / 256).fork(n % 256),
    ];
    for stream in streams {
        for shift in [0, 28] {
            let first = |n| stream(n).next_u32() >> shift & 15;
            assert_even(256, |n| first(2 * n) << 4 | first(2 * n + 1));
        }
        assert_eq!(
            (0..DRAWS).map(stream).collect::<HashSet<_>>().len(),
            DRAWS as usize
        );
    }
}

#[test]
fn chance_matches_its_probability() {
    let mut rng = Rng::new(4);
    let mut hits = |p| (0..DRAWS).filter(|_| rng.chance(p)).count() as u32;
    assert_eq!(
        [fx!(-1), fx!(0), fx!(1), fx!(2)].map(&mut hits),
        [0, 0, DRAWS, DRAWS]
    );
    assert_within!(hits(fx!(0.25)), DRAWS / 4, 350, ());
}

#[test]
fn directions_are_unit_vectors_spread_over_the_sphere() {
    let mut rng = Rng::new(5);
    // Slices of a sphere that are equally thick have equal areas, along any axis.
    for axis in 0..3 {
        assert_even(32, |_| {
            let parts = components(rng.direction());
            assert_within!(norm(parts.map(|part| part as f64)), ONE, 1, parts);
            ((parts[axis] + ONE) * 32 / (2 * ONE + 1)) as u32
        });
    }
}
