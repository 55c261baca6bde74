//! Each flag and its behaviour.

use tnx::prelude::*;

use crate::types::*;

fn has(world: &World, entity: impl Into<EntityId>, flags: Flags) -> bool {
    world.flags(entity).unwrap().contains(flags)
}

#[test]
fn the_word_has_its_documented_bits() {
    let flags = [
        Flags::ACTIVE,
        Flags::DIRTY,
        Flags::DIRTIED_FRAME,
        Flags::REPLICATED,
        Flags::ALIVE,
        Flags::TOMBSTONE,
        Flags::NET_CONFIRMED_DEAD,
        Flags::PRE_PHYSICS_SKIP,
        Flags::POST_PHYSICS_SKIP,
        Flags::SCALAR_SKIP,
        Flags::ASLEEP,
    ];
    assert!(
        flags
            .map(|flag| flag.bits().ilog2())
            .into_iter()
            .eq((21..32).rev())
    );
}

#[test]
fn a_spawn_is_active_from_the_next_step_unless_it_asks_not_to_be() {
    let mut world = world(2);
    let eager = world.spawn(Mote::default()).unwrap();
    let dormant = world.spawn_inactive(Mote::default()).unwrap();
    assert!(has(&world, eager, Flags::ALIVE) && !has(&world, eager, Flags::ACTIVE));
    world.step();
    assert!(has(&world, eager, Flags::ACTIVE) && !has(&world, dormant, Flags::ACTIVE));
    world.set_flags(dormant, Flags::ACTIVE, true).unwrap();
    world.step();
    assert_eq!(
        [eager, dormant].map(|mote| world.get(mote).unwrap().count.pre),
        [2, 1]
    );
}

#[test]
fn each_skip_flag_stops_its_own_hook_only() {
    let mut world = world(3);
    let motes = [
        Flags::PRE_PHYSICS_SKIP,
        Flags::POST_PHYSICS_SKIP,
        Flags::SCALAR_SKIP,
    ]
    .map(|flag| {
        let mote = world
            .spawn(Mote {
                count: Count { pre: 10, post: 0 },
                ..Mote::default()
            })
            .unwrap();
        world.set_flags(mote, flag, true).unwrap();
        mote
    });
    world.step();
    world.scalar_update();
    let ran = motes
        .map(|mote| world.get(mote).unwrap())
        .map(|m| (m.count.pre, m.count.post, m.glow.frames));
    assert_eq!(ran, [(10, 10, 1), (11, 0, 1), (11, 11, 0)]);
    assert!(
        world
            .set_flags(motes[0], Flags::TOMBSTONE, true)
            .unwrap_err()
            .to_string()
            .contains("TOMBSTONE")
    );
}

#[test]
fn a_tombstone_holds_its_slot_until_the_end_of_the_tick() {
    let mut world = world(4);
    let doomed = world.spawn(tally(0)).unwrap();
    let index = world.cache_index(doomed);
    world.despawn(doomed).unwrap();
    assert!(has(&world, doomed, Flags::TOMBSTONE) && !has(&world, doomed, Flags::ALIVE));
    let next = world.spawn(tally(0)).unwrap();
    assert_ne!(world.cache_index(next), index);
    world.step();
    assert_eq!(world.flags(doomed), None);
}

#[test]
fn only_a_write_that_changes_a_value_marks_it() {
    let mut world = world(2);
    let moving = world.spawn(Mote::default()).unwrap();
    let still = world.spawn(tally(3)).unwrap();
    world.step();
    assert!(has(&world, moving, Flags::DIRTIED_FRAME) && !has(&world, still, Flags::DIRTIED_FRAME));
    world.update(still, |tally| tally.count.pre = 3).unwrap();
    world.proxy(still).unwrap().count.post.set(0);
    assert!(!has(&world, still, Flags::DIRTIED_FRAME));
    world.update(still, |tally| tally.count.pre = 4).unwrap();
    assert!(has(&world, still, Flags::DIRTIED_FRAME | Flags::DIRTY));
    world.step();
    assert!(has(&world, still, Flags::DIRTY) && !has(&world, still, Flags::DIRTIED_FRAME));
}
