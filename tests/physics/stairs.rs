//! Characters of each shape on steps, along low walls and between slopes.

use tnx::prelude::*;

use crate::stage::*;

const SHAPES: [Shape; 3] = [Shape::Capsule, Shape::Box, Shape::Cylinder];

/// A floor with these boxes, as bodies or as one mesh.
fn built(builder: WorldBuilder, boxes: &[[Vec3; 2]], as_mesh: bool) -> World {
    let mut world = floored(builder);
    if as_mesh {
        let (vertices, triangles) = boxes_mesh(boxes);
        let geometry = Geometry::mesh(&format!("{boxes:?}"), &vertices, &triangles).unwrap();
        let collider = Collider::of(geometry);
        world
            .spawn(Ground {
                collider,
                ..Ground::default()
            })
            .unwrap();
    } else {
        world
            .spawn_batch(
                boxes
                    .iter()
                    .map(|&[at, size]| wall(at, size))
                    .collect::<Vec<_>>(),
            )
            .unwrap();
    }
    world
}

/// A platform of this height from `x` on.
fn ledge(x: f64, height: f64) -> [Vec3; 2] {
    [v(x + 10.0, height / 2.0, 0), v(20, height, 90)]
}

fn person(shape: Shape, at: Vec3, walk: Vec3) -> Walker {
    let mut own = walker(at + v(0, 0.02, 0), walk);
    own.collider.shape = shape;
    own
}

/// Where so many physics steps end, the most that one went over the ground, and how many ended in the air.
fn walked(mut world: World, own: Walker, steps: u32) -> (Vec3, Fixed32, u32) {
    let (own, mut fastest, mut airborne) = (world.spawn(own).unwrap(), fx!(0), 0);
    for _ in 0..steps {
        (0..world.physics_divisor()).for_each(|_| world.step());
        fastest = fastest.max(world.velocity(own).unwrap().with_y(fx!(0)).length());
        airborne += u32::from(world.get(own).unwrap().character.ground.is_none());
    }
    (place(&world, own), fastest, airborne)
}

#[test]
fn stairs_are_climbed_and_come_down_at_any_angle_and_speed() {
    let mut cases = Cases::default();
    let stairs = [1, 2, 3, 4].map(|at| ledge(0.1 + 0.4 * f64::from(at), 0.35 * f64::from(at)));
    let paces = [
        (0, 3.0, 8),
        (45, 1.0, 8),
        (60, 3.0, 8),
        (60, 1.0, 8),
        (80, 8.0, 8),
        (20, 0.6, 2),
        (10, 12.0, 16),
    ];
    for shape in SHAPES {
        for (degrees, speed, divisor) in paces {
            for as_mesh in [false, true] {
                let walk = heading(degrees) * n(speed);
                let steps = (2.6 / walk.x.to_num::<f64>() * 512.0 / f64::from(divisor)) as u32;
                let world = || built(small().physics_divisor(divisor), &stairs, as_mesh);
                let case = format!("{shape:?} at {degrees}° and {speed} m/s, {as_mesh}");
                let (end, fastest, _) = walked(world(), person(shape, Vec3::ZERO, walk), steps);
                let holds = (end.y - fx!(1.42)).abs() < fx!(0.01) && fastest < n(speed * 1.02);
                cases.check(holds, format_args!("up, {case}: {end:?}, {fastest} m/s"));
                if speed < 10.0 {
                    let (end, _, airborne) =
                        walked(world(), person(shape, v(2.2, 1.4, 0), -walk), steps);
                    cases.check(
                        end.y < fx!(0.03) && airborne == 0,
                        format_args!("down, {case}: {end:?}, {airborne} in the air"),
                    );
                }
            }
        }
    }
    cases.finish();
}

#[test]
fn a_step_is_climbed_up_to_its_height_and_no_higher() {
    let mut cases = Cases::default();
    for (shape, radius) in SHAPES
        .map(|shape| (shape, 0.3))
        .into_iter()
        .chain([(Shape::Capsule, 0.9)])
    {
        for (step_height, degrees, speed) in [
            (0.4, 0, 3),
            (0.4, 50, 1),
            (0.4, 0, 10),
            (0.05, 20, 3),
            (1.0, 0, 2),
        ] {
            for (height, as_mesh) in [
                (step_height, false),
                (step_height, true),
                (step_height + 0.01, false),
                (step_height + 0.01, true),
            ] {
                let mut own = person(shape, Vec3::ZERO, heading(degrees) * speed);
                own.character.step_height = n(step_height);
                (own.collider.size.x, own.collider.size.z) = (n(2.0 * radius), n(2.0 * radius));
                let (end, ..) = walked(
                    built(small(), &[ledge(1.0, height)], as_mesh),
                    own,
                    400 / speed as u32,
                );
                let due = if height > step_height {
                    0.02
                } else {
                    height + 0.02
                };
                cases.check(
                    (end.y - n(due)).abs() < fx!(0.008),
                    format_args!("{shape:?} {radius} with {step_height} at {height}, {degrees}°, {speed} m/s, {as_mesh}: {end:?}"),
                );
            }
        }
    }
    cases.finish();
}

#[test]
fn it_is_no_faster_along_a_wall_of_any_height() {
    let mut cases = Cases::default();
    for shape in SHAPES {
        for (height, speed) in [(0.2, 0.5), (0.45, 0.5), (0.6, 1.0), (0.6, 5.0), (3.0, 1.0)] {
            let walk = heading(80) * n(speed);
            let world = built(small(), &[ledge(0.33, height)], false);
            let (end, fastest, _) = walked(world, person(shape, Vec3::ZERO, walk), 128);
            let holds = (end.z - walk.z * 2).abs() < fx!(0.03) && fastest < n(speed * 1.02);
            cases.check(
                holds,
                format_args!("{shape:?} at {speed} m/s by {height} m: {end:?}, {fastest} m/s"),
            );
        }
    }
    cases.finish();
}

#[test]
fn between_steep_slopes_it_stands_walks_and_jumps() {
    let mut cases = Cases::default();
    for shape in SHAPES {
        for degrees in [[55, 55], [70, 60], [86, 86], [90, 65]] {
            let mut world = small().build().unwrap();
            for (side, degrees) in [1, -1].into_iter().zip(degrees) {
                let mut slope = wall(Vec3::ZERO, v(40, 1, 40));
                slope.collider.offset.y = fx!(-0.5);
                slope.transform.rotation =
                    Quat::from_rotation_z(Angle::from_degrees(Fixed32::from_num(side * degrees)));
                world.spawn(slope).unwrap();
            }
            let own = world
                .spawn(person(shape, v(-0.4, 12, 0), Vec3::ZERO))
                .unwrap();
            run(&mut world, 192);
            let rest = place(&world, own);
            world
                .update(own, |own| own.character.walk = v(0.5, 0, 2))
                .unwrap();
            run(&mut world, 64);
            let walked = place(&world, own) - rest;
            world
                .update(own, |own| own.character.jump = fx!(5))
                .unwrap();
            run(&mut world, 32);
            let jumped = place(&world, own).y - rest.y;
            let holds =
                walked.distance(v(0, 0, 2)) < fx!(0.05) && jumped > fx!(1.1) && jumped < fx!(1.4);
            cases.check(
                holds,
                format_args!("{shape:?} in {degrees:?}: {walked:?}, {jumped} m"),
            );
        }
    }
    cases.finish();
}

#[test]
fn it_keeps_out_of_corners_ceilings_and_thin_walls_at_any_speed() {
    for shape in SHAPES {
        for speed in [2, 40, 450] {
            let room = [
                [v(3, 2, 0), v(0.02, 4, 20)],
                [v(0, 2, 3), v(20, 4, 0.02)],
                [v(0, 2.2, 0), v(20, 0.02, 20)],
            ];
            let mut own = person(shape, Vec3::ZERO, heading(40) * speed);
            own.character.jump = fx!(50);
            let (end, ..) = walked(built(small(), &room, speed == 40), own, 192);
            assert_at(end, v(2.67, 0.02, 2.67), 0.01);
        }
    }
}

#[test]
fn it_falls_from_a_cliff_no_faster_than_gravity() {
    for shape in SHAPES {
        let mut world = built(small(), &[ledge(0.0, 9.0)], false);
        let own = world
            .spawn(person(shape, v(0.5, 9, 0), v(-1, 0, 0)))
            .unwrap();
        for _ in 0..96 {
            run(&mut world, 1);
            let fallen = 9.02 - place(&world, own).y.to_num::<f64>();
            let speed = -world.velocity(own).unwrap().y.to_num::<f64>();
            assert!(
                speed < 1.5 + (2.0 * 9.81 * fallen.max(0.0)).sqrt(),
                "{shape:?}: {speed} m/s after {fallen} m"
            );
        }
        assert!(place(&world, own).y < fx!(8));
    }
}

#[test]
fn it_never_leaves_gentle_terrain() {
    let mut cases = Cases::default();
    for (height, [across, along], speed) in [(1.5, [0.3, 0.25], 6.0), (0.35, [1.1, 0.9], 1.5)] {
        let height_at = |x: f64, z: f64| height * (across * x).sin() * (along * z).cos();
        let heights = (0..101 * 101).map(|at| {
            n(height_at(
                f64::from(at % 101 - 50),
                f64::from(at / 101 - 50),
            ))
        });
        let terrain = Geometry::height_field(
            &format!("hills {height}"),
            101,
            &heights.collect::<Vec<_>>(),
        );
        let collider = Collider::of(terrain.unwrap());
        for shape in SHAPES {
            let mut world = small().build().unwrap();
            world
                .spawn(Ground {
                    collider,
                    ..Ground::default()
                })
                .unwrap();
            let all = (0..12).map(|at| {
                let way = heading(at * 30 + 7);
                // It starts waist deep.
                let ground = height_at(4.0 * way.x.to_num::<f64>(), 4.0 * way.z.to_num::<f64>());
                person(shape, way * 4 + v(0, ground - 0.95, 0), way * n(speed))
            });
            let all = world.spawn_batch(all.collect::<Vec<_>>()).unwrap();
            run(&mut world, 48);
            let mut airborne = 0;
            for _ in 0..256 {
                run(&mut world, 1);
                airborne += all
                    .iter()
                    .filter(|own| world.get(**own).unwrap().character.ground.is_none())
                    .count();
            }
            cases.check(
                airborne == 0,
                format_args!("{shape:?} on {height} m: {airborne} steps"),
            );
        }
    }
    cases.finish();
}
