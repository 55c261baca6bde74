//! The character controller: walls, steps, slopes, jumps and platforms.

use tnx::prelude::*;

use crate::stage::*;

/// Where two seconds of walking along +X end, with `obstacle` in the way.
fn walked(obstacle: Wall, walk: Vec3) -> Vec3 {
    let mut world = floored(small());
    world.spawn(obstacle).unwrap();
    let walker = world.spawn(walker(Vec3::ZERO, walk)).unwrap();
    run(&mut world, 128);
    place(&world, walker)
}

/// A ramp that rises along +X from x = 1.
fn ramp(degrees: Fixed32) -> Wall {
    let mut ramp = wall(v(1, 0, 0), v(20, 1, 9));
    ramp.collider.offset.y = fx!(-0.5);
    ramp.transform.rotation = Quat::from_rotation_z(Angle::from_degrees(degrees));
    ramp
}

#[test]
fn it_slides_along_a_wall() {
    let end = walked(wall(v(2.5, 1, 0), v(1, 2, 20)), v(3, 0, 1));
    assert_at(end, v(1.7, 0, 2), 0.05);
}

#[test]
fn it_climbs_a_low_step_and_not_a_high_one() {
    let step = |height: f64| wall(v(7, height / 2.0, 0), v(10, height, 9));
    assert_at(walked(step(0.3), v(3, 0, 0)), v(5.9, 0.3, 0), 0.25);
    assert_at(walked(step(0.7), v(3, 0, 0)), v(1.7, 0, 0), 0.05);
}

#[test]
fn it_climbs_a_gentle_slope_and_not_a_steep_one() {
    let end = walked(ramp(fx!(30)), v(3, 0, 0));
    assert!(end.x > fx!(4), "{end:?}");
    assert_near(end.y, (end.x.to_num::<f64>() - 1.0) * 0.577, 0.1);
    assert!(walked(ramp(fx!(65)), v(3, 0, 0)).y < fx!(0.2));
}

#[test]
fn it_stands_still_on_a_slope() {
    let mut world = small().build().unwrap();
    world.spawn(ramp(fx!(30))).unwrap();
    let walker = world.spawn(walker(v(1, 0.2, 0), Vec3::ZERO)).unwrap();
    run(&mut world, 32);
    let landed = place(&world, walker);
    run(&mut world, 128);
    assert_at(place(&world, walker), landed, 0.005);
}

#[test]
fn it_jumps_only_from_the_ground_and_its_rotation_is_the_game_s() {
    let mut world = floored(small());
    let floor = world.iter::<Ground>().next().unwrap().0;
    let mut turned = walker(v(0, 0.5, 0), Vec3::ZERO);
    turned.transform.rotation = Quat::from_rotation_x(Angle::QUARTER_TURN);
    let walker = world.spawn(turned).unwrap();
    run(&mut world, 32);
    let own = |world: &World| world.get(walker).unwrap();
    assert_eq!(own(&world).character.ground, Some(floor.into()));
    let mut highest = fx!(0);
    for step in 0..80 {
        if step < 20 {
            (world.update(walker, |own| own.character.jump = fx!(5))).unwrap();
        }
        run(&mut world, 1);
        highest = highest.max(place(&world, walker).y);
        assert!(step > 55 || own(&world).character.ground.is_none());
    }
    assert_near(highest, 25.0 / 2.0 / 9.81, 0.06);
    assert_at(place(&world, walker), Vec3::ZERO, 0.03);
    assert_eq!(own(&world).transform.rotation, turned.transform.rotation);
}

#[test]
fn it_rides_a_platform_in_any_direction() {
    for velocity in [v(2, 0, 0), v(0, 2, 0), v(0, -2, 1)] {
        let mut world = small().build().unwrap();
        let lift = world.spawn(lift(v(0, -0.25, 0), Vec3::ZERO)).unwrap();
        let rider = world.spawn(walker(Vec3::ZERO, Vec3::ZERO)).unwrap();
        run(&mut world, 4);
        (world.update(lift, |own| own.course.velocity = velocity)).unwrap();
        run(&mut world, 128);
        assert_at(place(&world, rider), velocity * 2, 0.1);
        let ground = world.get(rider).unwrap().character.ground;
        assert_eq!(ground, Some(lift.into()));
        assert_at(world.velocity(rider).unwrap(), velocity, 0.05);
    }
}

#[test]
fn it_pushes_a_light_body_and_is_stopped_by_a_heavy_one_or_another_character() {
    let mut world = floored(small());
    let walkers = [0, 4, 8].map(|z| world.spawn(walker(v(0, 0, z), v(2, 0, 0))).unwrap());
    let mut heavy = cube(v(2, 0.5, 4));
    heavy.rigid.mass = fx!(500);
    let [light, heavy] = [cube(v(2, 0.5, 0)), heavy].map(|cube| world.spawn(cube).unwrap());
    world.spawn(walker(v(2, 0, 8), Vec3::ZERO)).unwrap();
    run(&mut world, 128);
    assert!(place(&world, light).x > fx!(3.5));
    assert_near(place(&world, heavy).x, 2.0, 0.05);
    assert_near(place(&world, walkers[1]).x, 1.2, 0.06);
    assert_near(place(&world, walkers[2]).x, 1.4, 0.06);
    let hit = world.cast_ray(v(-5, 1, 8), v(5, 1, 8), Filter::SOLID);
    assert_eq!(hit.unwrap().entity, walkers[2]);
}

#[test]
fn a_push_slides_it_as_far_as_friction_lets_it() {
    let mut world = floored(small());
    world.spawn(wall(v(1.5, 1, 8), v(1, 2, 2))).unwrap();
    let [free, thrown, walled] =
        [0, 4, 8].map(|z| world.spawn(walker(v(0, 0, z), Vec3::ZERO)).unwrap());
    run(&mut world, 2);
    (0..3).for_each(|_| world.step());
    world.apply_impulse(free, v(350, 0, 0)).unwrap();
    world
        .apply_impulse_at(walled, v(350, 0, 0), Vec3::ZERO)
        .unwrap();
    world.emit(Push {
        entity: thrown.into(),
        impulse: v(140, 350, 0),
    });
    run(&mut world, 33);
    assert_at(place(&world, thrown), v(1, 1.27, 4), 0.08);
    run(&mut world, 96);
    // 5 m/s at a friction of 0.5.
    assert_at(place(&world, free), v(25.0 / 9.81, 0, 0), 0.06);
    assert_at(place(&world, walled), v(0.68, 0, 8), 0.03);
    assert_eq!(world.velocity(free), Some(Vec3::ZERO));
}

#[entity]
#[derive(Default)]
struct Hopper {
    transform: Transform,
    collider: Collider,
    character: Character,
}

#[entity]
impl Hopper {
    #[every(512)]
    fn pre_physics(&mut self, tick: &Tick) {
        tick.emit(Push {
            entity: tick.id(),
            impulse: Vec3::X * 70,
        });
    }
}

#[test]
fn a_hook_pushes_its_own_character_once_for_each_event() {
    let mut world = weightless();
    let hopper = world.spawn(Hopper::default()).unwrap();
    run(&mut world, 64 * 3 + 1);
    assert_near(world.velocity(hopper).unwrap().x, 3.0, 0.001);
}

#[test]
fn it_turns_with_the_platform_that_it_rides() {
    let mut world = small().build().unwrap();
    let table = world.spawn(lift(v(0, -0.25, 0), Vec3::ZERO)).unwrap();
    let rider = world.spawn(walker(v(1.5, 0, 0), Vec3::ZERO)).unwrap();
    run(&mut world, 4);
    for step in 1..=64 {
        let turned = Quat::from_rotation_y(Angle::from_degrees(fx!(90) * step / 64));
        world
            .update(table, |own| own.transform.rotation = turned)
            .unwrap();
        run(&mut world, 1);
    }
    assert_near(world.spin(rider).unwrap().y, 1.571, 0.01);
    run(&mut world, 4);
    assert_at(place(&world, rider), v(0, 0.02, -1.5), 0.01);
    assert_at(
        world.get(rider).unwrap().transform.rotation * Vec3::X,
        Vec3::NEG_Z,
        0.005,
    );
    assert_eq!(world.spin(rider), Some(Vec3::ZERO));
}

#[test]
fn a_moving_wall_shoves_it_and_a_crate_on_a_lift_carries_it() {
    let mut world = floored(small());
    let mut ram = lift(v(-3, 1, 0), v(3, 0, 0));
    ram.collider.size = v(1, 2, 2);
    world.spawn(ram).unwrap();
    world.spawn(lift(v(0, 1, 10), v(0, 0.5, 1))).unwrap();
    let mut load = cube(v(0, 1.75, 10));
    load.rigid.mass = fx!(50);
    let load = world.spawn(load).unwrap();
    let [shoved, rider] =
        [Vec3::ZERO, v(0, 2.3, 10)].map(|at| world.spawn(walker(at, Vec3::ZERO)).unwrap());
    run(&mut world, 128);
    assert_at(place(&world, shoved), v(3.82, 0, 0), 0.08);
    assert_at(
        place(&world, rider),
        place(&world, load) + v(0, 0.52, 0),
        0.1,
    );
    assert!(place(&world, rider).z > fx!(11.7));
}

#[test]
fn small_things_underfoot_neither_fly_off_nor_jerk_it() {
    let mut cases = Cases::default();
    for (size, mass) in [(0.1, 0.1), (0.2, 0.5), (0.3, 1.0)] {
        for (speed, z) in [(3, 0.0), (6, 0.0), (6, 0.05), (6, 0.1), (1, 0.2)] {
            let mut world = floored(small());
            let own = world.spawn(walker(Vec3::ZERO, Vec3::X * speed)).unwrap();
            let mut litter = prop(v(1.5, size / 2.0, z), Collider::cuboid(v(size, size, size)));
            litter.rigid.mass = n(mass);
            let litter = world.spawn(litter).unwrap();
            let mut fastest = [fx!(0); 2];
            for _ in 0..160 {
                run(&mut world, 1);
                let now = [world.velocity(own), world.velocity(litter)]
                    .map(|it| it.unwrap().with_y(fx!(0)).length());
                fastest = [0, 1].map(|at| fastest[at].max(now[at]));
            }
            let holds = fastest.iter().all(|it| *it < Fixed32::from_num(2 * speed));
            cases.check(
                holds,
                format_args!("{size} m at {speed} m/s and {z}: {fastest:?}"),
            );
        }
    }
    cases.finish();
}

#[test]
fn riders_keep_their_places_on_a_train_and_a_jump_lands_where_it_left() {
    let mut world = small().build().unwrap();
    let train = world.spawn(lift(v(0, -0.25, 0), Vec3::ZERO)).unwrap();
    let places = [
        v(0, 0.02, 0),
        v(0.63, 0.02, 0),
        v(-0.63, 0.02, 0),
        v(0, 0.02, 1.2),
    ];
    let riders = places.map(|at| world.spawn(walker(at, Vec3::ZERO)).unwrap());
    run(&mut world, 4);
    world
        .update(train, |own| own.course.velocity = v(20, 0, 0))
        .unwrap();
    run(&mut world, 16);
    world
        .update(riders[3], |own| own.character.jump = fx!(5))
        .unwrap();
    run(&mut world, 96);
    world
        .update(train, |own| own.course.velocity = Vec3::ZERO)
        .unwrap();
    run(&mut world, 4);
    for (rider, at) in riders.into_iter().zip(places) {
        assert_at(
            place(&world, rider) - place(&world, train),
            at + v(0, 0.25, 0),
            0.02,
        );
    }
}

#[test]
fn it_keeps_its_place_on_a_truck_that_speeds_up() {
    let mut world = floored(small());
    let mut truck = prop(
        v(-40, 0.25, 0),
        Collider {
            friction: fx!(0),
            ..Collider::cuboid(v(4, 0.5, 2))
        },
    );
    (truck.rigid.mass, truck.rigid.force) = (fx!(1000), v(5000, 0, 0));
    let truck = world.spawn(truck).unwrap();
    let rider = world.spawn(walker(v(-40, 0.52, 0), Vec3::ZERO)).unwrap();
    run(&mut world, 256);
    assert_near(world.velocity(rider).unwrap().x, 20.0, 0.2);
    assert_at(
        place(&world, rider) - place(&world, truck),
        v(0, 0.27, 0),
        0.02,
    );
}

#[test]
fn characters_that_start_on_one_spot_part() {
    let mut world = floored(small());
    let all = world
        .spawn_batch([walker(Vec3::ZERO, Vec3::ZERO); 6])
        .unwrap();
    run(&mut world, 128);
    for (at, one) in all.iter().enumerate() {
        assert_near(place(&world, *one).y, 0.02, 0.005);
        for two in &all[..at] {
            assert!(place(&world, *one).distance(place(&world, *two)) > fx!(0.55));
        }
    }
}
