//! Handles, capacity and slot reuse.

use tnx::Error;
use tnx::prelude::*;

use crate::types::*;

#[test]
fn a_despawned_handle_is_stale_also_when_its_slot_is_used_again() {
    let mut world = world(8);
    let old = world.spawn(tally(1)).unwrap();
    let index = world.cache_index(old);
    world.despawn(old).unwrap();
    world.step();
    let new = world.spawn(tally(2)).unwrap();

    assert_eq!(world.cache_index(new), index);
    assert_ne!(new, old);
    assert_eq!((world.get(old), world.get(new)), (None, Some(tally(2))));
    assert!(matches!(world.despawn(old), Err(Error::Stale(entity)) if entity == old));
    assert!(matches!(world.update(old, |_| ()), Err(Error::Stale(_))));
    assert!(world.proxy(old).is_err());
    assert_eq!(world.get(Handle::<Tally>::default()), None);
}

#[test]
fn despawning_all_of_a_type_rolls_back() {
    let mut world = World::builder().rollback(16).build().unwrap();
    let handles = world.spawn_batch((0..1500).map(tally)).unwrap();
    world.step();
    world.step();
    world.despawn_all::<Tally>().unwrap();
    assert!(world.is_empty() && !world.contains(handles[1400]));
    world.step();
    world.rollback_to(1).unwrap();
    assert_eq!(world.count::<Tally>(), 1500);
}

#[test]
fn capacity_holds_exactly_that_many_of_any_mix() {
    let mut world = world(3);
    let first = world.spawn(Mote::default()).unwrap();
    world.spawn(Crate::default()).unwrap();
    world.spawn(Ghost::default()).unwrap();
    let full = world.spawn(tally(0)).unwrap_err().to_string();
    assert!(
        full.contains("`Tally`") && full.contains("limit of 3") && full.contains("`capacity`"),
        "{full}"
    );

    world.despawn(first).unwrap();
    world.spawn(tally(0)).unwrap();
    assert_eq!(world.len(), 3);
}

#[test]
fn local_entities_change_no_handle_hash_or_room() {
    let build = || {
        World::builder()
            .capacity(2)
            .local_capacity(2000)
            .build()
            .unwrap()
    };
    let mut quiet = build();
    let mut busy = build();
    busy.spawn_batch(vec![Spark::default(); 2000]).unwrap();
    assert!(
        busy.spawn(Spark::default())
            .unwrap_err()
            .to_string()
            .contains("`local_capacity`")
    );

    for _ in 0..2 {
        assert_eq!(
            quiet.spawn(Mote::default()).unwrap(),
            busy.spawn(Mote::default()).unwrap()
        );
        quiet.step();
        busy.step();
        busy.scalar_update();
        assert_eq!(quiet.hash(), busy.hash());
    }
}

#[test]
fn a_batch_that_does_not_fit_spawns_nothing() {
    let mut world = world(1500);
    world.spawn(tally(-1)).unwrap();
    let before = (world.hash(), world.layout());
    assert!(world.spawn_batch(std::iter::repeat(tally(0))).is_err());
    assert!(
        world
            .spawn_batch((0..1500).filter(|_| true).map(tally))
            .is_err()
    );
    assert_eq!((world.hash(), world.layout()), before);

    let handles = world.spawn_batch((0..1499).map(tally)).unwrap();
    assert!(
        handles
            .iter()
            .zip(0..)
            .all(|(handle, at)| world.get(*handle) == Some(tally(at)))
    );
}

#[test]
fn churn_between_two_steps_stays_in_a_few_blocks_and_never_repeats_a_handle() {
    let mut world = world(4);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..5000 {
        let handle = world.spawn(tally(0)).unwrap();
        assert!(seen.insert(handle));
        world.despawn(handle).unwrap();
    }
    assert_eq!(world.layout().logic.len(), 1024);
}

#[test]
fn static_data_refuses_a_write_whole() {
    let mut world = world(2);
    let mote = world.spawn(Mote::default()).unwrap();
    let refused = world.update(mote, |mote| (mote.count.pre, mote.serial.0) = (5, 5));
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .contains("`Mote.serial` cannot be written: it is Static")
    );
    assert_eq!(world.get(mote), Some(Mote::default()));

    let rock = world.spawn(Rock::default()).unwrap();
    assert!(matches!(
        world.teleport(rock, Vec3::ONE),
        Err(Error::ReadOnly { .. })
    ));
}

#[test]
fn settings_out_of_range_are_refused() {
    let error = |settings: tnx::WorldBuilder| settings.build().unwrap_err().to_string();
    assert!(error(World::builder().capacity(usize::MAX)).contains("from 0 to 16777216"));
    assert!(error(World::builder().threads(0)).contains("thread"));
    let foreign = if cfg!(target_arch = "x86_64") {
        Simd::Neon
    } else {
        Simd::Avx2
    };
    assert!(error(World::builder().simd(foreign)).contains("this CPU cannot run"));
}
