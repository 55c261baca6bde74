//! Ground that is made of many pieces acts as one surface, and real edges stay real.

use tnx::prelude::*;

use crate::stage::*;

#[derive(Clone, Copy, Debug)]
enum Floor {
    Mesh,
    HeightField,
    Boxes,
    Hulls,
    Parts,
}

const FLOORS: [Floor; 5] = [
    Floor::Mesh,
    Floor::HeightField,
    Floor::Boxes,
    Floor::Hulls,
    Floor::Parts,
];

/// Level ground at y = 0, from -2 to 22 m along X and Z, in pieces of 1 or 2 m.
fn pieced(floor: Floor) -> World {
    let mut world = small().build().unwrap();
    let tiles = (0..144).map(|at| v(at % 12 * 2 - 1, -0.5, at / 12 * 2 - 1));
    let size = v(2, 1, 2);
    let whole = match floor {
        Floor::Mesh => {
            let vertices: Vec<_> = (0..625)
                .map(|at| v(at % 25 - 12, 0, at / 25 - 12))
                .collect();
            let corners = (0..24 * 24).map(|at| at % 24 + at / 24 * 25);
            let halves = corners.flat_map(|a| [[a, a + 25, a + 1], [a + 1, a + 25, a + 26]]);
            Geometry::mesh("grid", &vertices, &halves.collect::<Vec<_>>())
        }
        Floor::HeightField => Geometry::height_field("plain", 25, &[fx!(0); 625]),
        Floor::Boxes | Floor::Hulls => {
            let hull = Geometry::hull("tile", &boxes_mesh(&[[Vec3::ZERO, size]]).0).unwrap();
            for at in tiles {
                let mut tile = wall(at, size);
                if matches!(floor, Floor::Hulls) {
                    tile.collider = Collider::of(hull);
                }
                world.spawn(tile).unwrap();
            }
            return world;
        }
        Floor::Parts => {
            let mut raft = cube(v(0, -5, 0));
            (
                raft.rigid.mass,
                raft.rigid.gravity_scale,
                raft.rigid.upright,
            ) = (fx!(100000), fx!(0), true);
            let raft = world.spawn(raft).unwrap();
            for at in tiles {
                fit(&mut world, raft, at + v(0, 5, 0), Collider::cuboid(size));
            }
            return world;
        }
    };
    let (transform, collider) = (Transform::at(v(10, 0, 10)), Collider::of(whole.unwrap()));
    world
        .spawn(Ground {
            transform,
            collider,
        })
        .unwrap();
    world
}

/// Where a body is after so many steps, and the highest that it has been.
fn course(mut world: World, body: Prop, steps: u32) -> (Vec3, Fixed32) {
    let (body, mut highest) = (world.spawn(body).unwrap(), fx!(0));
    for _ in 0..steps {
        run(&mut world, 1);
        highest = highest.max(place(&world, body).y);
    }
    (place(&world, body), highest)
}

fn launched(collider: Collider, velocity: Vec3) -> Prop {
    let mut body = prop(
        Vec3::new(fx!(0.13), collider.size.y / 2, fx!(0.3)),
        collider,
    );
    body.rigid.new_velocity = Some(velocity);
    body
}

fn compare_with_one_box(bodies: &[(Prop, u32)]) {
    let mut cases = Cases::default();
    for &(body, steps) in bodies {
        let (due, top) = course(floored(small()), body, steps);
        for floor in FLOORS {
            let (end, highest) = course(pieced(floor), body, steps);
            let (shape, size, velocity) = (
                body.collider.shape,
                body.collider.size.x,
                body.rigid.new_velocity,
            );
            cases.check(
                end.distance(due) < fx!(0.05) && highest < top + fx!(0.005),
                format_args!("{shape:?} {size} at {velocity:?} on {floor:?}: {end:?} for {due:?}, up to {highest} for {top}"),
            );
        }
    }
    cases.finish();
}

#[test]
fn a_ball_rolls_over_seams_as_on_one_box() {
    let mut bodies = Vec::new();
    for (radius, speed, degrees, steps) in [
        (0.5, 5, 0, 192),
        (0.5, 5, 31, 192),
        (0.1, 2, 45, 128),
        (0.02, 5, 20, 128),
        (1.5, 20, 70, 60),
    ] {
        bodies.push((
            launched(Collider::sphere(n(radius)), heading(degrees) * speed),
            steps,
        ));
    }
    let mut swept = launched(Collider::sphere(fx!(0.2)), heading(20) * 30);
    swept.rigid.continuous = true;
    bodies.push((swept, 40));
    compare_with_one_box(&bodies);
}

#[test]
fn any_shape_slides_over_seams_as_on_one_box() {
    let mut bodies = Vec::new();
    let shapes = [
        Collider::default(),
        Collider::cuboid(v(0.3, 0.1, 0.3)),
        Collider::cylinder(fx!(0.6), fx!(0.5)),
    ];
    for collider in shapes {
        for (speed, degrees, steps) in [(10, 0, 128), (1, 45, 128), (40, 28, 30)] {
            let mut body = launched(
                Collider {
                    friction: fx!(0),
                    ..collider
                },
                heading(degrees) * speed,
            );
            (body.rigid.continuous, body.rigid.mass) = (speed > 20, Fixed32::from_num(speed));
            bodies.push((body, steps));
        }
    }
    compare_with_one_box(&bodies);
}

#[test]
fn a_crate_that_lands_hard_by_a_seam_slides_on() {
    let bodies = [0.0, 0.1, 0.2, 0.3].map(|shift| {
        let mut body = launched(
            Collider {
                friction: fx!(0),
                ..Collider::default()
            },
            v(8, -9, 0),
        );
        body.transform.position = v(0.8 + shift, 1, 0.7);
        (body, 64)
    });
    compare_with_one_box(&bodies);
}

#[test]
fn a_character_walks_over_seams_at_its_speed() {
    let mut cases = Cases::default();
    for floor in FLOORS {
        for shape in [Shape::Capsule, Shape::Box, Shape::Cylinder] {
            let (mut world, walk) = (pieced(floor), heading(35) * 6);
            let mut own = walker(v(0, 0.02, 0), walk);
            (own.collider.shape, own.character.step_height) = (shape, fx!(0));
            let own = world.spawn(own).unwrap();
            run(&mut world, 128);
            let end = place(&world, own);
            cases.check(
                end.distance(walk * 2 + v(0, 0.02, 0)) < fx!(0.03),
                format_args!("{shape:?} on {floor:?}: {end:?}"),
            );
        }
    }
    cases.finish();
}

#[test]
fn a_ball_slides_along_a_wall_of_boxes() {
    let mut world = weightless();
    for x in 0..20 {
        world.spawn(wall(v(x, 0, -1), Vec3::ONE)).unwrap();
    }
    let mut ball = ball(Vec3::ZERO);
    (ball.collider.friction, ball.rigid.force) = (fx!(0), v(0, 0, -20));
    ball.rigid.new_velocity = Some(v(12, 0, 0));
    assert_at(course(world, ball, 64).0, v(12, 0, 0), 0.01);
}

#[test]
fn a_kerb_a_gap_and_a_cliff_are_real() {
    let slid = |second: Wall, collider: Collider, speed: f64| {
        let mut world = small().build().unwrap();
        world
            .spawn_batch([wall(v(0, -0.5, 0), v(4, 1, 4)), second])
            .unwrap();
        course(
            world,
            launched(
                Collider {
                    friction: fx!(0),
                    ..collider
                },
                v(speed, 0, 0),
            ),
            256,
        )
        .0
    };
    let stopped = slid(wall(v(4, -0.35, 0), v(4, 1, 4)), Collider::default(), 1.0);
    assert!(stopped.x < fx!(1.55), "{stopped:?}");
    let caught = slid(
        wall(v(4.8, -0.5, 0), v(4, 1, 4)),
        Collider::sphere(fx!(0.3)),
        0.8,
    );
    assert!(caught.y < fx!(0), "{caught:?}");
    let fallen = slid(wall(v(40, -0.5, 0), Vec3::ONE), Collider::default(), 1.0);
    assert!(fallen.y < fx!(-5), "{fallen:?}");
}

#[test]
fn a_perfect_ball_gains_no_height() {
    for (divisor, height) in [(8, 0.8), (8, 5.0), (32, 2.0)] {
        let mut world = floored(small().physics_divisor(divisor));
        let mut ball = ball(v(0, height + 0.5, 0));
        ball.collider.restitution = fx!(1);
        let ball = world.spawn(ball).unwrap();
        run(&mut world, 64 * 17);
        let heights = (0..64 * 3).map(|_| {
            run(&mut world, 1);
            place(&world, ball).y
        });
        assert_near(heights.max().unwrap(), height + 0.5, 0.03 * height);
    }
}

#[test]
fn a_rolling_disc_keeps_its_rim_out_of_the_floor() {
    let mut cases = Cases::default();
    for (tilt, roll) in [(20, 0), (35, 22), (60, 10), (80, 22)] {
        let mut world = floored(small());
        let mut disc = prop(Vec3::ZERO, Collider::cylinder(fx!(2), fx!(0.1)));
        let angle = |degrees| Angle::from_degrees(Fixed32::from_num(degrees));
        disc.transform.rotation =
            Quat::from_rotation_z(angle(tilt)) * Quat::from_rotation_y(angle(roll));
        let depth = |at: Transform| {
            let up = (at.rotation * Vec3::Y).y.to_num::<f64>().abs().min(1.0);
            2.0 * (1.0 - up * up).sqrt() + 0.05 * up - at.position.y.to_num::<f64>()
        };
        disc.transform.position.y = n(depth(disc.transform));
        (disc.rigid.new_spin, disc.rigid.angular_damping) = (Some(v(0, 2, 0)), fx!(8));
        let (disc, mut deepest) = (world.spawn(disc).unwrap(), 0.0_f64);
        for _ in 0..32 {
            run(&mut world, 1);
            deepest = deepest.max(depth(world.get(disc).unwrap().transform));
        }
        cases.check(
            deepest < 0.03,
            format_args!("{tilt}° and {roll}°: {deepest} m"),
        );
    }
    cases.finish();
}
