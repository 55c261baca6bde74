//! Runs one entity type plain and at every width, and compares the worlds after each tick.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tnx::Entity;
use tnx::Rng;
use tnx::prelude::*;

use crate::state::State;

/// Around every lane count, the 64 of a bitplane's word, and the 1,024 of a block.
const COUNTS: &[usize] = &[1, 7, 8, 9, 15, 16, 17, 63, 65, 1023, 1025];

/// Declares an entity with the given `impl` block, and a test that compares its widths.
macro_rules! agrees {
    ($test:ident: $entity:ident { $($items:tt)* }) => {
        #[entity]
        pub struct $entity {
            pub s: State,
        }

        #[entity]
        impl $entity { $($items)* }

        #[test]
        fn $test() {
            $crate::oracle::compare_all(|s| $entity { s });
        }
    };
}
pub(crate) use agrees;

pub fn compare_all<E: Entity + PartialEq + Debug>(make: fn(State) -> E) {
    let config = Config {
        cases: 1,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    for &count in COUNTS {
        let property = |seed: u64| {
            compare(make, count, seed ^ count as u64, 1);
            Ok(())
        };
        TestRunner::new(config.clone())
            .run(&any::<u64>(), property)
            .unwrap();
    }
}

/// A world of `count` random entities, among which are dead, inactive and skipping ones.
fn populate<E: Entity>(world: &mut World, make: fn(State) -> E, count: usize, seed: u64) {
    let mut rng = Rng::new(seed);
    let handles = world
        .spawn_batch((0..count).map(|_| make(State::random(&mut rng))))
        .unwrap();
    for handle in handles.into_iter().skip(1) {
        match rng.range(0, 24) {
            0 => world.despawn(handle).unwrap(),
            1 => world.set_flags(handle, Flags::ACTIVE, false).unwrap(),
            2 => world
                .set_flags(handle, Flags::PRE_PHYSICS_SKIP, true)
                .unwrap(),
            _ => {}
        }
    }
}

pub fn compare<E: Entity + PartialEq + Debug>(
    make: fn(State) -> E,
    count: usize,
    seed: u64,
    threads: usize,
) {
    let build = |settings: tnx::WorldBuilder| {
        let mut world = settings.seed(seed).build().unwrap();
        populate(&mut world, make, count, seed);
        world
    };
    let mut plain = build(World::builder().plain_hooks(true));
    let widths = Simd::supported().into_iter();
    let mut wide: Vec<World> = widths
        .map(|simd| build(World::builder().simd(simd).threads(threads)))
        .collect();
    assert!(wide.iter().any(|world| world.simd() == Simd::Portable16));

    let before: Vec<_> = plain.iter::<E>().collect();
    for _ in 0..3 {
        plain.step();
        let expected: Vec<_> = plain.iter::<E>().collect();
        for world in &mut wide {
            world.step();
            let place = format!(
                "{} at tick {}, {count} entities, seed {seed}",
                world.simd(),
                world.tick()
            );
            for (actual, expected) in world.iter::<E>().zip(&expected) {
                assert_eq!(actual, *expected, "{place}");
                assert_eq!(world.flags(actual.0), plain.flags(actual.0), "{place}");
            }
            assert_eq!(world.hash(), plain.hash(), "{place}");
        }
    }
    assert!(
        count < 63 || plain.iter::<E>().collect::<Vec<_>>() != before,
        "the hook changed nothing"
    );
}
