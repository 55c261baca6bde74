//! Fast bodies: through sensors, at one another, at characters and at thin things that move.

use tnx::prelude::*;

use crate::stage::*;

fn bullet(at: Vec3, collider: Collider, velocity: Vec3) -> Prop {
    let mut bullet = prop(at, collider);
    (bullet.rigid.continuous, bullet.rigid.new_velocity) = (true, Some(velocity));
    bullet.rigid.gravity_scale = fx!(0);
    bullet
}

fn shapes() -> [Collider; 3] {
    [
        Collider::sphere(fx!(0.05)),
        Collider::cuboid(v(0.2, 0.1, 0.1)),
        Collider::capsule(fx!(0.04), fx!(0.3)),
    ]
}

/// The place of one of 50, each on a line of its own and at its own phase of a step.
fn lane(at: i32, x: f64) -> Vec3 {
    v(x * (1.0 + f64::from(at) / 131.0), at % 7, at / 7)
}

#[test]
fn every_bullet_through_a_sensor_enters_and_leaves_it_once() {
    for (collider, (speed, width)) in shapes()
        .into_iter()
        .zip([(400, 1.0), (60, 0.02), (490, 0.3)])
    {
        // The bullets may be the sensors, too.
        for bullets_sense in [false, true] {
            let mut world = weightless();
            let mut gate = wall(Vec3::ZERO, v(width, 20, 20));
            gate.collider.sensor = !bullets_sense;
            world.spawn(gate).unwrap();
            let collider = Collider {
                sensor: bullets_sense,
                ..collider
            };
            for at in 0..50 {
                world
                    .spawn(bullet(lane(at, -20.0), collider, Vec3::X * speed))
                    .unwrap();
            }
            let mut counts = [0; 2];
            for _ in 0..320 {
                world.step();
                counts[0] += world.events::<ContactBegan>().count();
                counts[1] += world.events::<ContactEnded>().count();
            }
            assert_eq!(counts, [50; 2], "{speed} m/s, {bullets_sense}");
        }
    }
}

#[test]
fn a_dashing_character_and_a_fast_lift_set_off_a_thin_sensor() {
    let mut world = floored(small());
    let mut gate = wall(v(10, 2, 0), v(0.05, 3, 20));
    gate.collider.sensor = true;
    world.spawn(gate).unwrap();
    for at in 0..5 {
        let x = f64::from(at) * 0.31;
        world
            .spawn(walker(v(x, 0, at * 2 - 9), v(100, 0, 0)))
            .unwrap();
        let mut lift = lift(v(x, 2, at * 2 + 1), v(200, 0, 0));
        lift.collider.size = v(0.2, 0.2, 0.2);
        world.spawn(lift).unwrap();
    }
    assert_eq!(events_in::<ContactBegan>(&mut world, 16).len(), 10);
}

#[test]
fn bullets_that_meet_hit_each_other() {
    for (collider, [speed, other]) in shapes().into_iter().zip([[400, 400], [30, 250], [480, 20]]) {
        let mut world = weightless();
        let pairs: Vec<_> = (0..50)
            .map(|at| {
                let mut pair = [(-20.0, speed), (10.0, -other)]
                    .map(|(x, speed)| bullet(lane(at, x), collider.with_events(), Vec3::X * speed));
                pair[0].rigid.upright = true;
                pair[1].rigid.upright = true;
                // Either may have the lower index.
                pair.rotate_left(at as usize % 2);
                pair.map(|bullet| world.spawn(bullet).unwrap())
            })
            .collect();
        let hits = events_in::<ContactBegan>(&mut world, 16).len();
        assert_eq!(hits, 50, "{speed} m/s");
        for bullet in pairs.concat() {
            assert_near(
                world.velocity(bullet).unwrap().x,
                f64::from(speed - other) / 2.0,
                1.0,
            );
        }
    }
}

#[test]
fn bullets_whose_paths_cross_at_the_same_time_hit_and_others_do_not() {
    for (delay, hits) in [(0.0, 1), (1.0, 0)] {
        let mut world = weightless();
        let collider = Collider::sphere(fx!(0.1)).with_events();
        world
            .spawn(bullet(v(-10, 0, 0), collider, v(400, 0, 0)))
            .unwrap();
        world
            .spawn(bullet(v(0, 0, -10.0 - delay), collider, v(0, 0, 400)))
            .unwrap();
        assert_eq!(events_in::<ContactBegan>(&mut world, 4).len(), hits);
    }
}

#[test]
fn a_bullet_catches_up_with_a_slower_one_whichever_came_first() {
    for first in 0..2 {
        let mut world = weightless();
        let mut pair =
            [(-9, 450), (0, 30)].map(|(x, speed)| bullet(v(x, 0, 0), shapes()[0], Vec3::X * speed));
        pair.rotate_left(first);
        let pair = pair.map(|bullet| world.spawn(bullet).unwrap());
        run(&mut world, 4);
        for own in pair {
            assert_at(world.velocity(own).unwrap(), v(240, 0, 0), 0.1);
        }
    }
}

#[test]
fn a_wall_between_two_bullets_takes_both_and_a_wall_behind_neither() {
    for (walls, hits) in [([0.0, 50.0], 2), ([-2.9, 2.9], 1)] {
        let mut world = weightless();
        for x in walls {
            world.spawn(wall(v(x, 0, 0), v(0.1, 9, 9))).unwrap();
        }
        for side in [-1, 1] {
            world
                .spawn(bullet(
                    v(2 * side, 0, 0),
                    shapes()[0].with_events(),
                    Vec3::X * (-400 * side),
                ))
                .unwrap();
        }
        assert_eq!(events_in::<ContactBegan>(&mut world, 4).len(), hits);
    }
}

#[test]
fn a_thin_bat_hits_every_continuous_ball() {
    for (swing, speed) in [(10, 400), (60, 0), (30, 30)] {
        let mut world = weightless();
        let mut bat = lift(Vec3::ZERO, Vec3::X * swing);
        bat.collider.size = v(0.02, 20, 20);
        let bat = world.spawn(bat).unwrap();
        let balls = (0..50).map(|at| bullet(lane(at, 15.0), shapes()[0], Vec3::NEG_X * speed));
        let balls = world.spawn_batch(balls.collect::<Vec<_>>()).unwrap();
        run(&mut world, 40);
        let behind = |ball: &&Handle<Prop>| place(&world, **ball).x < place(&world, bat).x - fx!(1);
        assert_eq!(balls.iter().filter(behind).count(), 0, "{swing} m/s");
    }
}

#[test]
fn a_character_stays_put_whatever_hits_it_and_each_hit_is_reported() {
    let mut cases = Cases::default();
    let throws = [
        (1.0, 0.5, 60, true),
        (0.05, 0.05, 5, false),
        (500.0, 0.4, 12, false),
        (0.01, 0.02, 400, true),
    ];
    for (mass, radius, speed, continuous) in throws {
        for (shape, walk) in [(Shape::Capsule, 0), (Shape::Box, 0), (Shape::Capsule, 2)] {
            let mut world = floored(small());
            let pairs: Vec<_> = (0..25)
                .map(|at| {
                    let z = at * 2 - 25;
                    let y = radius + 0.05 + f64::from(at) / 25.0;
                    let mut own = walker(v(0, 0.02, z), Vec3::NEG_X * walk);
                    (own.collider.shape, own.collider.events) = (shape, true);
                    let from = v(-2.0 - f64::from(at) / 31.0, y, z);
                    let mut ball = bullet(from, Collider::sphere(n(radius)), Vec3::X * speed);
                    (ball.rigid.mass, ball.rigid.continuous) = (n(mass), continuous);
                    (world.spawn(own).unwrap(), world.spawn(ball).unwrap())
                })
                .collect();
            let began = events_in::<ContactBegan>(&mut world, 64);
            for (at, (own, ball)) in pairs.into_iter().enumerate() {
                let count = began
                    .iter()
                    .filter(|it| it.entity == own && it.other == ball)
                    .count();
                let end = place(&world, own) - v(0, 0.02, at as i32 * 2 - 25);
                // A low one glances off the floor, and may come back.
                let holds = if walk == 0 {
                    (count == 1 || count > 1 && at < 8) && end.length() < fx!(0.001)
                } else {
                    count > 0 && end.x < fx!(0)
                };
                cases.check(holds, format_args!("{mass} kg at {speed} m/s on {shape:?} {at}, walking {walk}: {count}, {end:?}"));
            }
        }
    }
    cases.finish();
}

#[test]
fn no_bullet_of_any_shape_passes_a_thin_wall_of_any_kind() {
    let rng = &mut tnx::Rng::new(3);
    let mut cases = Cases::default();
    let field = Geometry::height_field("level field", 9, &[fx!(0); 81]).unwrap();
    for floor in [
        Collider::cuboid(v(8, 0.02, 8)),
        Collider::of(sheet()),
        Collider::of(field),
    ] {
        let others = [
            Collider::cylinder(fx!(0.05), fx!(0.2)),
            Collider {
                size: v(0.2, 0.2, 0.2),
                ..Collider::of(spike())
            },
        ];
        for collider in shapes().into_iter().chain(others) {
            let mut world = weightless();
            let size = Vec3::new(floor.size.x * 4, floor.size.y, floor.size.z * 4);
            world
                .spawn(Ground {
                    collider: Collider { size, ..floor },
                    ..Ground::default()
                })
                .unwrap();
            let bullets = (0..400).map(|at| {
                let from = v(at % 20 - 10, 0, at / 20 - 10) + Vec3::Y * rng.range(fx!(1), fx!(8));
                let mut bullet =
                    bullet(from, collider, Vec3::NEG_Y * rng.range(fx!(200), fx!(490)));
                bullet.transform.rotation = match at % 3 {
                    0 => Quat::IDENTITY,
                    1 => Quat::from_rotation_z(Angle::QUARTER_TURN),
                    _ => Quat::from_axis_angle(rng.direction(), rng.angle()),
                };
                bullet
            });
            let bullets = world.spawn_batch(bullets.collect::<Vec<_>>()).unwrap();
            run(&mut world, 6);
            let through = bullets
                .iter()
                .filter(|it| place(&world, **it).y < fx!(-0.2))
                .count();
            cases.check(
                through == 0,
                format_args!(
                    "{through} of {:?} through {:?}",
                    collider.shape, floor.geometry
                ),
            );
        }
    }
    cases.finish();
}
