//! Random calls against a plain list of entities.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tnx::prelude::*;

use crate::types::*;

#[derive(Clone, Debug)]
enum Call {
    Spawn(usize),
    Despawn(usize, usize),
    Write(usize, i32),
    Step,
    Hash,
    Defragment,
}

fn call() -> impl Strategy<Value = Call> {
    prop_oneof![
        (1..700_usize).prop_map(Call::Spawn),
        (0..5000_usize, 1..700_usize).prop_map(|(first, count)| Call::Despawn(first, count)),
        (0..5000_usize, -99..99).prop_map(|(at, value)| Call::Write(at, value)),
        Just(Call::Step),
        Just(Call::Hash),
        Just(Call::Defragment),
    ]
}

const CAPACITY: usize = 2500;

/// Applies `calls` to a world and to the model, and returns the final hash.
fn run(calls: &[Call], hash_on_the_way: bool) -> u64 {
    let mut world = World::builder()
        .capacity(CAPACITY)
        .deterministic(false)
        .build()
        .unwrap();
    let mut model: Vec<(Handle<Mote>, Option<Count>)> = Vec::new();
    for call in calls {
        let living = model.iter().filter(|(_, count)| count.is_some()).count();
        assert_eq!(world.count::<Mote>(), living);
        match *call {
            Call::Spawn(count) => {
                let spawned = world.spawn_batch(vec![Mote::default(); count]);
                assert_eq!(spawned.is_ok(), living + count <= CAPACITY);
                model.extend(
                    spawned
                        .into_iter()
                        .flatten()
                        .map(|handle| (handle, Some(Count::default()))),
                );
            }
            Call::Despawn(first, count) => {
                let first = first % model.len().max(1);
                for (handle, expected) in model.iter_mut().skip(first).take(count) {
                    assert_eq!(world.despawn(*handle).is_ok(), expected.take().is_some());
                }
            }
            Call::Write(at, value) if !model.is_empty() => {
                let at = at % model.len();
                let (handle, expected) = &mut model[at];
                let written = world.update(*handle, |mote| mote.count.pre = value).ok();
                assert_eq!(written, expected.as_mut().map(|count| count.pre = value));
            }
            Call::Step => {
                world.step();
                for count in model.iter_mut().filter_map(|(_, count)| count.as_mut()) {
                    count.pre += 1;
                    count.post += count.pre;
                }
            }
            Call::Hash if hash_on_the_way => drop(world.hash()),
            Call::Defragment => drop(world.defragment()),
            _ => {}
        }
    }
    for (handle, expected) in &model {
        assert_eq!(world.get(*handle).map(|mote| mote.count), *expected);
    }
    world.hash()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_world_follows_the_model_and_its_cached_hash_is_never_stale(calls in prop::collection::vec(call(), 1..40)) {
        prop_assert_eq!(run(&calls, true), run(&calls, false));
    }
}

#[test]
fn the_hash_sees_every_kind_of_simulation_state_and_no_dead_slot() {
    let hash_after = |change: &dyn Fn(&mut World, Handle<Mote>)| {
        let mut world = world(4);
        let mote = world.spawn(Mote::default()).unwrap();
        world.spawn(Mote::default()).unwrap();
        world.hash();
        change(&mut world, mote);
        world.hash()
    };
    let hashes = [
        hash_after(&|_, _| ()),
        hash_after(&|world, _| world.step()),
        hash_after(&|world, mote| {
            world
                .update(mote, |mote| mote.look.color = Color::BLACK)
                .unwrap()
        }),
        hash_after(&|world, mote| {
            world
                .set_flags(mote, Flags::POST_PHYSICS_SKIP, true)
                .unwrap()
        }),
        hash_after(&|world, mote| world.despawn(mote).unwrap()),
    ];
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
    assert_eq!(
        hashes[0],
        hash_after(&|world, mote| world.update(mote, |mote| mote.glow.frames = 9).unwrap())
    );
    assert_eq!(
        hashes[4],
        hash_after(&|world, mote| {
            world.update(mote, |mote| mote.count.pre = 9).unwrap();
            world.despawn(mote).unwrap();
        })
    );
}
