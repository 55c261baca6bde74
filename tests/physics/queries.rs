//! Ray casts, shape casts and overlaps.

use tnx::prelude::*;

use crate::stage::*;

/// Cubes at x = 9, 3 and 6 on layers 0, 1 and 2, nearest first, and a sensor at x = 1.
fn row() -> (World, [EntityId; 3], EntityId) {
    let mut world = weightless();
    let mut spawn = |x, layer, sensor| {
        let mut wall = wall(v(x, 0, 0), Vec3::ONE);
        (wall.collider.layer, wall.collider.sensor) = (layer, sensor);
        EntityId::from(world.spawn(wall).unwrap())
    };
    let [far, near, middle] = [(9, 0), (3, 1), (6, 2)].map(|(x, layer)| spawn(x, layer, false));
    let sensor = spawn(1, 0, true);
    run(&mut world, 1);
    (world, [near, middle, far], sensor)
}

#[test]
fn a_ray_finds_the_nearest_body_that_passes_its_filter() {
    let (mut world, [near, middle, far], sensor) = row();
    let from = Vec3::ZERO;
    let to = v(20, 0, 0);
    let hit = world.cast_ray(from, to, Filter::SOLID).unwrap();
    assert_eq!((hit.entity, hit.distance), (near, fx!(2.5)));
    assert_eq!((hit.point, hit.normal), (v(2.5, 0, 0), Vec3::NEG_X));
    let first = |filter| Some(world.cast_ray(from, to, filter)?.entity);
    assert_eq!(first(Filter::SOLID.with_sensors()), Some(sensor));
    assert_eq!(first(Filter::SOLID.without(near)), Some(middle));
    assert_eq!(first(Filter::SOLID.on_layers(1)), Some(far));
    assert_eq!(first(Filter::SOLID.on_layers(8)), None);
    let all = world.cast_ray_all(from, to, Filter::SOLID);
    assert!(all.iter().map(|hit| hit.entity).eq([near, middle, far]));
    assert_eq!(world.cast_ray(from, v(2, 0, 0), Filter::SOLID), None);
    let inside = world.cast_ray(v(3, 0, 0), to, Filter::SOLID).unwrap();
    assert_eq!((inside.entity, inside.distance), (near, fx!(0)));

    world.despawn(near).unwrap();
    let hit = world.cast_ray(from, to, Filter::SOLID).unwrap();
    assert_eq!(hit.entity, middle, "a despawned body hides nothing");
}

#[test]
fn a_shape_cast_and_an_overlap_have_the_shape_s_size() {
    let (world, [near, middle, _], sensor) = row();
    let probe = Collider::sphere(fx!(0.4));
    let cast = |y| {
        let from = Transform::at(v(0, y, 0));
        (world.cast_shape(&probe, from, v(20, y, 0), Filter::SOLID)).unwrap()
    };
    let hit = cast(0.0).unwrap();
    assert_eq!(hit.entity, near);
    assert_near(hit.distance, 2.1, 0.002);
    assert_at(hit.point, v(2.5, 0, 0), 0.01);
    assert_at(hit.normal, Vec3::NEG_X, 0.01);
    assert!(cast(0.8).is_some() && cast(1.0).is_none());

    let long = Collider::cuboid(v(5, 1, 1));
    let at = Transform::at(v(3.5, 0, 0));
    let found = world.bodies_in(&long, at, Filter::SOLID).unwrap();
    assert_eq!(found, [near, middle]);
    let found = world.bodies_in(&long, at, Filter::SOLID.with_sensors());
    assert_eq!(found.unwrap(), [near, middle, sensor]);
}

#[test]
fn a_query_after_a_rollback_sees_the_bodies_of_then() {
    let mut world = small().rollback(64).build().unwrap();
    let ball = world.spawn(ball(Vec3::ZERO)).unwrap();
    let look = |world: &World| world.cast_ray(v(0, 5, 0), v(0, -5, 0), Filter::SOLID);
    assert_eq!(look(&world), None, "no step has made it yet");
    run(&mut world, 2);
    let then = look(&world).unwrap();
    world.step();
    world.despawn(ball).unwrap();
    world.spawn(wall(v(0, 3, 0), Vec3::ONE)).unwrap();
    run(&mut world, 3);
    assert_eq!(look(&world).unwrap().distance, fx!(1.5));
    world.rollback_to(16).unwrap();
    assert_eq!(look(&world), Some(then));
}

#[test]
fn a_tie_goes_to_the_same_body_whatever_the_history() {
    let mut world = small().rollback(64).build().unwrap();
    let twins = [wall(v(3, 0, 0), Vec3::ONE); 20];
    let twins = world.spawn_batch(twins).unwrap();
    let look = |world: &World| world.cast_ray(Vec3::ZERO, v(9, 0, 0), Filter::SOLID);
    run(&mut world, 1);
    let then = look(&world).unwrap();
    world.step();
    (twins[..7].iter()).for_each(|twin| world.despawn(*twin).unwrap());
    run(&mut world, 2);
    world.rollback_to(8).unwrap();
    assert_eq!(look(&world), Some(then));
    assert_eq!(then.entity, twins[0]);
}
