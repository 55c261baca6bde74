//! Tiers, groups, the arenas and defragmentation.

use std::collections::BTreeMap;

use tnx::Entity;
use tnx::prelude::*;

use crate::types::*;

#[component(tier = Cold)]
struct Note(u8);

#[entity]
struct Memo {
    note: Note,
    glow: Glow,
}

#[entity(tier = Volatile)]
struct Debris {
    transform: Transform,
    mass: Mass,
}

#[test]
fn tier_and_group_follow_from_the_components() {
    fn of<E: Entity>() -> (Tier, Group) {
        (E::TIER, E::GROUP)
    }
    assert_eq!(of::<Mote>(), (Tier::Temporal, Group::Render));
    assert_eq!(of::<Crate>(), (Tier::Temporal, Group::Dual));
    assert_eq!(of::<Spark>(), (Tier::Volatile, Group::Render));
    assert_eq!(of::<Rock>(), (Tier::Static, Group::Render));
    assert_eq!(of::<Memo>(), (Tier::Cold, Group::Logic));
    assert_eq!(of::<Debris>(), (Tier::Temporal, Group::Phys));
}

fn indices<E: Entity>(world: &World) -> Vec<usize> {
    world
        .iter::<E>()
        .map(|(handle, _)| world.cache_index(handle).unwrap().get())
        .collect()
}

#[test]
fn dual_and_phys_are_one_dense_run() {
    let mut world = world(10_000);
    for _ in 0..2048 {
        world.spawn(Mote::default()).unwrap();
        world.spawn(Crate::default()).unwrap();
        world.spawn(Ghost::default()).unwrap();
        world.spawn(tally(0)).unwrap();
    }
    let layout = world.layout();
    let mut bodies = [indices::<Crate>(&world), indices::<Ghost>(&world)].concat();
    bodies.sort_unstable();
    assert!(bodies.into_iter().eq(layout.dual.start..layout.phys.end));
    assert!(indices::<Mote>(&world).into_iter().eq(0..2048));
    assert!(
        indices::<Tally>(&world)
            .iter()
            .all(|index| layout.logic.contains(index))
    );
    assert!(layout.render.end <= layout.dual.start && layout.phys.end <= layout.logic.start);
}

/// Spawns 3,000 entities and keeps every tenth.
fn riddle<E: Entity>(world: &mut World, make: fn(i32) -> E) -> Vec<(Handle<E>, i32)> {
    let handles = world.spawn_batch((0..3000).map(make)).unwrap();
    let (kept, doomed): (Vec<_>, Vec<_>) = handles
        .into_iter()
        .zip(0..)
        .partition(|(_, at)| at % 10 == 9);
    doomed
        .into_iter()
        .for_each(|(handle, _)| world.despawn(handle).unwrap());
    world.step();
    kept
}

#[test]
fn defragmenting_packs_entities_keeps_handles_and_gives_notice() {
    let mut world = World::builder().deterministic(false).build().unwrap();
    let kept = riddle(&mut world, tally);
    let index_of = |world: &World| -> BTreeMap<EntityId, _> {
        kept.iter()
            .map(|(handle, _)| ((*handle).into(), world.cache_index(*handle).unwrap()))
            .collect()
    };
    let mut followed = index_of(&world);
    for notice in world.defragment() {
        assert_eq!(followed.insert(notice.entity, notice.to), Some(notice.from));
    }
    assert_eq!(followed, index_of(&world));
    let start = world.layout().logic.start;
    assert!(
        world.layout().logic.len() == 1024
            && indices::<Tally>(&world).into_iter().eq(start..start + 300)
    );

    // New entities take the slots that the moved ones' handles still name.
    let newcomers = world.spawn_batch((0..3000).map(|_| tally(-1))).unwrap();
    assert!(
        kept.iter()
            .all(|(handle, at)| world.get(*handle) == Some(tally(*at)))
    );
    kept.iter()
        .for_each(|(handle, _)| world.despawn(*handle).unwrap());
    world.step();
    assert!(kept.iter().all(|(handle, _)| !world.contains(*handle)));
    assert!(
        newcomers
            .iter()
            .all(|handle| world.get(*handle) == Some(tally(-1)))
    );
}

#[test]
fn determinism_mode_moves_only_local_entities() {
    let mut world = world(4000);
    riddle(&mut world, tally);
    riddle(&mut world, |_| Spark::default());
    let before = (world.hash(), indices::<Tally>(&world));
    let notices = world.defragment();
    assert!(
        !notices.is_empty()
            && notices
                .iter()
                .all(|notice| notice.entity.typed::<Spark>().is_some())
    );
    assert_eq!((world.hash(), indices::<Tally>(&world)), before);
}

#[test]
fn half_empty_blocks_never_take_the_room_that_capacity_promises() {
    const CAPACITY: usize = 40 * 1024;
    let mut world = World::builder()
        .capacity(CAPACITY)
        .local_capacity(0)
        .build()
        .unwrap();
    let crates = world.spawn_batch(vec![Crate::default(); CAPACITY]).unwrap();
    for (_, handle) in crates.iter().enumerate().filter(|(at, _)| at % 1024 != 0) {
        world.despawn(*handle).unwrap();
    }
    world.step();
    world
        .spawn_batch(vec![Mote::default(); CAPACITY - 40])
        .unwrap();

    let notice = world
        .relocations()
        .iter()
        .rfind(|notice| notice.entity == crates[0])
        .unwrap();
    assert_eq!(Some(notice.to), world.cache_index(crates[0]));
    assert!(world.layout().render.end <= world.layout().dual.start);
}
