//! More bodies and contacts than there was room for, and more than the limits.

use tnx::netcode::Netcode;
use tnx::prelude::*;

use crate::stage::*;

fn heap(world: &mut World, count: usize) -> Vec<Handle<Prop>> {
    let heap = (0..count).map(|at| prop(v(at as f64 / 4096.0, 2, 0), Collider::sphere(fx!(0.5))));
    world.spawn_batch(heap.collect::<Vec<_>>()).unwrap()
}

#[test]
fn room_for_contacts_grows_alike_with_any_history_and_threads() {
    let ends = [
        World::builder().threads(1),
        World::builder().threads(2).rollback(32),
    ]
    .map(|builder| {
        let mut world = floored(builder);
        let rester = world.spawn(cube(v(9, 0.5, 0))).unwrap();
        run(&mut world, 1);
        let heap = heap(&mut world, 520);
        run(&mut world, 2);
        assert_ne!(place(&world, heap[0]), v(0, 2, 0));
        assert_at(place(&world, rester), v(9, 0.5, 0), 0.01);
        world
    });
    let [mut plain, mut world] = ends;
    world.replay_all_from(0).unwrap();
    assert_eq!(world.hash(), plain.hash());
    world.restore(&plain.snapshot()).unwrap();
    run(&mut world, 1);
    run(&mut plain, 1);
    assert_eq!(world.hash(), plain.hash());
}

#[test]
fn room_for_bodies_grows_and_keeps_the_contacts() {
    let hashes = [World::builder(), World::builder().rollback(32)].map(|builder| {
        let mut world = floored(builder);
        (0..4).for_each(|y| drop(world.spawn(cube(v(0, f64::from(y) + 0.5, 0)))));
        run(&mut world, 4);
        let far = (0..3000).map(|at| wall(v(at % 50 * 2, 20, at / 50 * 2), Vec3::ONE));
        world.spawn_batch(far.collect::<Vec<_>>()).unwrap();
        let mut joined = floored(World::builder());
        joined.restore(&world.snapshot()).unwrap();
        run(&mut world, 4);
        run(&mut joined, 4);
        assert_eq!(world.hash(), joined.hash());
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn past_the_limit_only_the_crowd_stands_still() {
    let hashes = [1, 2].map(|threads| {
        let mut world = floored(small().max_contacts(100).threads(threads).rollback(512));
        let heap = heap(&mut world, 60);
        let [dropped, on_top] = [v(9, 2, 0), v(0, 3.1, 0)].map(|at| world.spawn(cube(at)).unwrap());
        (0..8).for_each(|_| world.step());
        assert!(faults(&mut world)[0].contains("past its `max_contacts` of 100, so the 60 most"));
        run(&mut world, 48);
        assert_eq!(place(&world, heap[0]), v(0, 2, 0));
        assert_near(place(&world, dropped).y, 0.5, 0.05);
        assert_near(place(&world, on_top).y, 3.0, 0.05);

        let mut joined = floored(small().max_contacts(100));
        joined.restore(&world.snapshot()).unwrap();
        for world in [&mut world, &mut joined] {
            (heap[1..].iter()).for_each(|ball| world.despawn(*ball).unwrap());
            run(world, 4);
            assert!(place(world, heap[0]).y < fx!(2));
        }
        world.replay_all_from(0).unwrap();
        assert_eq!(world.hash(), joined.hash());
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_snapshot_is_exact_however_many_touches_are_of_sensors() {
    for limit in [600, 1200, 8192] {
        let builder = || small().max_contacts(limit);
        let mut world = floored(builder());
        for at in 0..100 {
            let slab = prop(
                v(at % 10 * 2, 0.1 + 0.2 * f64::from(at / 50), at / 10 % 5 * 2),
                Collider::cuboid(v(1, 0.2, 1)),
            );
            world.spawn(slab).unwrap();
        }
        let mut zone = wall(v(10, 0, 5), v(30, 4, 30));
        zone.collider.sensor = true;
        world.spawn_batch([zone; 10]).unwrap();
        (0..40).for_each(|_| world.step());
        let mut joined = floored(builder());
        joined.restore(&world.snapshot()).unwrap();
        (0..40).for_each(|_| [&mut world, &mut joined].into_iter().for_each(World::step));
        assert_eq!(world.hash(), joined.hash(), "{limit}");
    }
}

#[test]
fn a_body_past_the_limit_waits_for_room_and_the_rest_go_on() {
    let mut world = small().max_bodies(3).build().unwrap();
    let balls = [0, 2, 4, 6, 8].map(|x| world.spawn(ball(v(x, 0, 0))).unwrap());
    (0..8).for_each(|_| world.step());
    let refusals = faults(&mut world);
    assert!(refusals.len() == 2 && refusals[0].contains("`max_bodies` of 3"));
    let has_fallen = |world: &World, at: usize| place(world, balls[at]).y < fx!(0);
    assert_eq!(
        [2, 3, 4].map(|at| has_fallen(&world, at)),
        [true, false, false]
    );
    world.despawn(balls[0]).unwrap();
    run(&mut world, 2);
    assert_eq!([3, 4].map(|at| has_fallen(&world, at)), [true, false]);
    world.despawn(balls[1]).unwrap();
    run(&mut world, 2);
    assert!(has_fallen(&world, 4));
}

#[test]
fn a_body_that_is_near_no_other_is_never_held() {
    let mut world = floored(small().max_contacts(30));
    (0..40).for_each(|x| drop(world.spawn(cube(v(2 * x - 40, 0.5, 0)))));
    let falling = world.spawn(cube(v(0, 30, 0))).unwrap();
    (0..8).for_each(|_| world.step());
    assert!(faults(&mut world)[0].contains("the 40 most"));
    assert!(place(&world, falling).y < fx!(30));
}
