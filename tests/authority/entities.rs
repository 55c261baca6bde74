//! Spawns, writes, despawns and events in a record, and the two flags that it sets.

use tnx::prelude::*;

use crate::game::*;

#[test]
fn a_staged_spawn_is_replicated_and_leaves_local_data_behind() {
    let mut world = standalone();
    let plain = world.spawn(chest(1)).unwrap();
    let mut secret = chest(2);
    secret.shine.0 = 77;
    let staged = world.authority().unwrap().spawn(secret).unwrap();
    world.step();
    assert_eq!(world.authority().unwrap().spawned(staged), None);
    world.step();
    let handle = world.authority().unwrap().spawned(staged).unwrap();
    let copy = world.get(handle).unwrap();
    assert_eq!((copy.label.0, copy.shine.0), (2, 0));
    assert!(world.flags(handle).unwrap().contains(Flags::REPLICATED));
    assert!(!world.flags(plain).unwrap().contains(Flags::REPLICATED));

    // Whoever despawns it, its slot is freed as any other's.
    world.despawn(handle).unwrap();
    world.step();
    assert_eq!(world.flags(handle), None);
}

#[construct]
struct Coroner {
    watched: Handle<Chest>,
    confirmed_in: Vec<u64>,
}

#[construct]
impl Coroner {
    fn post_physics(&mut self, ctx: &mut Context) {
        let dead = Flags::TOMBSTONE | Flags::NET_CONFIRMED_DEAD;
        if ctx.flags(self.watched).is_some_and(|it| it.contains(dead)) {
            self.confirmed_in.push(ctx.tick());
        }
    }
}

#[test]
fn a_staged_despawn_is_confirmed_dead_for_the_tick_that_commits_it() {
    let mut world = standalone();
    let watched = world.spawn(chest(1)).unwrap();
    let confirmed_in = Vec::new();
    let coroner = world
        .create(Coroner {
            watched,
            confirmed_in,
        })
        .unwrap();
    post(&mut world, move |_, authority| {
        authority.despawn(watched)?;
        // By their commit, the target of these is gone.
        authority.despawn(watched)?;
        authority.update(watched, |it| it.stock.count = 1)
    });
    steps(&mut world, 4);
    assert_eq!(world.construct(coroner).unwrap().confirmed_in, [1]);
    assert_eq!((world.flags(watched), faults(&mut world).len()), (None, 0));
}

#[test]
fn writes_build_on_each_other_and_leave_other_fields_to_the_simulation() {
    let mut world = standalone();
    let handle = world.spawn(chest(1)).unwrap();
    let add = |world: &mut World| {
        let mut authority = world.authority().unwrap();
        authority.update(handle, |it| it.stock.count += 5).unwrap();
    };
    add(&mut world);
    add(&mut world);
    world.step();
    add(&mut world);
    assert_eq!(world.get(handle).unwrap().stock.count, 0);
    steps(&mut world, 2);
    let stock = world.get(handle).unwrap().stock;
    assert_eq!((stock.count, stock.age), (15, 3));

    world.update(handle, |it| it.stock.count = 100).unwrap();
    add(&mut world);
    steps(&mut world, 2);
    assert_eq!(world.get(handle).unwrap().stock.count, 105);
}

#[test]
fn a_hook_reads_local_data_and_its_event_reaches_the_ticks_once() {
    let mut world = standalone();
    let handle = world.spawn(chest(1)).unwrap();
    world.update(handle, |it| it.shine.0 = 9).unwrap();
    post(&mut world, move |_, authority| {
        authority.emit(Notice(authority.get(handle).unwrap().shine.0))
    });
    steps(&mut world, 2);
    assert_eq!(world.events::<Notice>().collect::<Vec<_>>(), [Notice(9)]);
    steps(&mut world, 5);
    assert_eq!(board(&world).notices, [9]);
}

#[test]
fn what_no_record_may_hold_is_refused_with_its_cause() {
    let mut world = standalone();
    let handle = world.spawn(chest(1)).unwrap();
    let gone = Handle::<Chest>::default();
    let spark = world.spawn(Spark::default()).unwrap();
    let mut authority = world.authority().unwrap();
    for (refusal, cause) in [
        (authority.spawn(Spark::default()).map(drop), "local to each"),
        (authority.update(spark, |_| ()), "local to each"),
        (authority.despawn(spark), "local to each"),
        (authority.despawn(gone), "stale"),
        (authority.update(gone, |_| ()), "stale"),
        (authority.update(handle, |it| it.label.0 = 2), "Static"),
        (authority.update(handle, |it| it.shine.0 = 2), "it is local"),
    ] {
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    world.step();
    assert!(waiting(&mut world).is_empty());
}

#[test]
fn a_spawn_without_room_is_a_fault_and_the_rest_is_committed() {
    let mut world = World::builder().capacity(1).build().unwrap();
    let mut authority = world.authority().unwrap();
    let staged = [1, 2].map(|label| authority.spawn(chest(label)).unwrap());
    authority.emit(Notice(3)).unwrap();
    steps(&mut world, 2);
    assert_one_fault(&mut world, "no room for a `Chest`");
    let authority = world.authority().unwrap();
    assert_eq!(
        staged.map(|it| authority.spawned(it).is_some()),
        [true, false]
    );
    assert_eq!(world.events::<Notice>().count(), 1);
}
