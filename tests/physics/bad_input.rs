//! Each mistake gives an error or an event that names its cause, and the world goes on.

use tnx::Rng;
use tnx::netcode::Netcode;
use tnx::physics::RANGE;
use tnx::prelude::*;

use crate::stage::*;
use crate::yard;

/// Runs a step, which must have one fault that says `cause`.
#[track_caller]
fn assert_fault(world: &mut World, cause: &str) {
    (0..8).for_each(|_| world.step());
    let faults = faults(world);
    assert!(faults.len() == 1 && faults[0].contains(cause), "{faults:?}");
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: tnx::Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_bad_body_is_refused_once_and_made_when_it_is_mended() {
    type Mistake = (fn(&mut Prop), &'static str);
    let mistakes: [Mistake; 11] = [
        (|p| p.collider.size.y = fx!(0), "`size.y` is 0"),
        (|p| p.collider.size.z = fx!(-1), "`size.z` is -1"),
        (|p| p.collider = Collider::sphere(fx!(-1)), "`size.x` is -2"),
        (|p| p.collider = Collider::capsule(fx!(1), fx!(1)), "high"),
        (|p| p.collider.friction = fx!(-1), "`friction`"),
        (|p| p.collider.restitution = fx!(2), "`restitution`"),
        (|p| p.collider.layer = 32, "`layer`"),
        (|p| p.rigid.mass = fx!(0), "`mass`"),
        (|p| p.rigid.linear_damping = fx!(-1), "`linear_damping`"),
        (|p| p.collider = Collider::of(sheet()), "cannot be dynamic"),
        (|p| p.collider.shape = Shape::Custom, "not registered"),
    ];
    let mut world = small().build().unwrap();
    for (spoil, cause) in mistakes {
        let mut bad = cube(Vec3::ZERO);
        spoil(&mut bad);
        let bad = world.spawn(bad).unwrap();
        assert_fault(&mut world, cause);
        run(&mut world, 2);
        assert_eq!(place(&world, bad), Vec3::ZERO);
        world.update(bad, |own| *own = cube(Vec3::ZERO)).unwrap();
        run(&mut world, 2);
        assert!(place(&world, bad).y < fx!(0));
        world.update(bad, spoil).unwrap();
        assert_fault(&mut world, cause);
        world.despawn(bad).unwrap();
    }
    let mut bad = walker(Vec3::ZERO, Vec3::ZERO);
    bad.character.max_slope = Angle::ZERO;
    world.spawn(bad).unwrap();
    assert_fault(&mut world, "`max_slope`");
}

#[test]
fn degenerate_geometry_is_refused() {
    let flat = [v(0, 0, 0), v(1, 0, 0), v(0, 0, 1), v(1, 0, 1)];
    let line = [0, 1, 2, 3].map(|x| v(x, 0, 0));
    for points in [flat, line, [Vec3::ONE; 4]] {
        assert_refused(Geometry::hull("bad", &points), "encloses no volume");
    }
    assert_refused(Geometry::hull("bad", &flat[..3]), "not 3");
    assert_refused(Geometry::hull("bad", &[v(20000, 0, 0); 4]), "reaches past");
    assert_refused(Geometry::mesh("bad", &[], &[]), "has an area");
    assert_refused(Geometry::mesh("bad", &line, &[[0, 1, 2]]), "has an area");
    assert_refused(Geometry::mesh("bad", &flat, &[[0, 1, 1]]), "has an area");
    assert_refused(Geometry::mesh("bad", &flat, &[[0, 1, 4]]), "vertex 4");
    for (columns, count) in [(0, 0), (1, 4), (4, 4), (3, 7)] {
        let field = Geometry::height_field("bad", columns, &vec![fx!(0); count]);
        assert_refused(field, "whole rows and columns");
    }
    Geometry::height_field("level", 2, &[fx!(0); 4]).unwrap();
    assert_refused(Geometry::mesh("level", &flat, &[[0, 2, 1]]), "other data");
}

#[test]
fn a_bad_joint_holds_nothing() {
    let mut world = small().build().unwrap();
    let [cube, dead] = [0, 3].map(|x| world.spawn(cube(v(x, 0, 0))).unwrap());
    world.despawn(dead).unwrap();
    for (joint, cause) in [
        (Joint::default().to(dead), "has been despawned"),
        (Joint::default().to(cube), "to itself"),
        (Joint::slider(Vec3::ZERO), "`axis` is zero"),
        (Joint::cone(Vec3::Y, Vec3::Y, fx!(200)), "limits[1]"),
        (Joint::slider(Vec3::X).limited(fx!(1), fx!(2)), "limits[0]"),
        (Joint::slider(Vec3::X).limited(fx!(0), fx!(0)), "no room"),
    ] {
        let joint = joint.holding(cube);
        world.spawn(Tether { joint }).unwrap();
        assert_fault(&mut world, cause);
    }
    assert_near(world.velocity(cube).unwrap().y, -9.81 * 6.0 / 64.0, 0.001);
}

#[test]
fn a_body_that_leaves_the_range_is_lost_until_it_is_moved_back() {
    let mut world = weightless();
    let mut leaver = ball(Vec3::X * (RANGE - fx!(1)));
    leaver.rigid.new_velocity = Some(v(30, 0, 0));
    let outsider = ball(Vec3::splat(Fixed32::MIN));
    let [leaver, outsider] = [leaver, outsider].map(|ball| world.spawn(ball).unwrap());
    let lost = [outsider, leaver].map(|own| BodyLost { entity: own.into() });
    assert_eq!(events_in::<BodyLost>(&mut world, 16), lost);
    assert!(place(&world, leaver).x < RANGE + fx!(1));
    world.teleport(leaver, Vec3::ZERO).unwrap();
    world.set_velocity(leaver, Vec3::X).unwrap();
    run(&mut world, 64);
    assert_at(place(&world, leaver), Vec3::X, 0.001);
}

/// Jolt frees the nodes of a tree only in a step that finds bodies in it.
#[test]
fn bodies_that_each_rollback_brings_back_and_no_step_sees_use_up_nothing() {
    let mut world = floored(small().max_bodies(64).rollback(32));
    let balls = (0..60).map(|x| ball(v(x * 2, 5, 0)));
    let balls = world.spawn_batch(balls.collect::<Vec<_>>()).unwrap();
    run(&mut world, 1);
    for x in 0..200 {
        balls.iter().for_each(|ball| world.despawn(*ball).unwrap());
        // Without a new edit, the step would be known.
        world.spawn(wall(v(x, 50, 0), Vec3::ONE)).unwrap();
        run(&mut world, 1);
        world.rollback_to(7).unwrap();
        world.step();
    }
    let hits = world.cast_ray_all(v(-5, 5, 0), v(200, 5, 0), Filter::SOLID);
    assert_eq!(hits.len(), balls.len());
}

/// Each split of Jolt's tree then takes off one body.
#[test]
fn bodies_that_crowd_ever_closer_to_a_point_are_all_found() {
    let mut world = weightless();
    for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
        for halvings in 0..27 {
            let at = axis * n(16000.0 / 2.02_f64.powi(halvings));
            world.spawn(wall(at, Vec3::ONE)).unwrap();
        }
    }
    run(&mut world, 2);
    let all = Collider::cuboid(Vec3::ONE * 16010);
    let found = world.bodies_in(&all, Transform::at(Vec3::ONE * 8000), Filter::SOLID);
    assert_eq!(found.unwrap().len(), 81);
}

#[test]
fn bad_calls_and_settings_are_errors() {
    let mut world = weightless();
    let wall = world.spawn(Wall::default()).unwrap();
    run(&mut world, 1);
    assert_refused(world.apply_impulse(wall, Vec3::X), "has no `RigidBody`");
    assert_eq!(world.velocity(wall), None);
    let walker = world.spawn(walker(Vec3::Y * 9, Vec3::ZERO)).unwrap();
    assert_refused(world.set_velocity(walker, Vec3::X), "set its `walk`");
    for (shape, cause) in [
        (Collider::sphere(fx!(0)), "`size.x` is 0"),
        (Collider::of(sheet()), "has no inside"),
    ] {
        let found = world.bodies_in(&shape, Transform::default(), Filter::SOLID);
        assert_refused(found, cause);
    }
    assert_eq!(world.cast_ray(Vec3::ZERO, Vec3::ZERO, Filter::SOLID), None);
    world.despawn(wall).unwrap();
    assert_refused(world.set_velocity(wall, Vec3::X), "stale");
    assert_refused(small().physics_divisor(3).build(), "physics_divisor is 3");
    assert_refused(small().max_bodies(0).build(), "max_bodies is 0");
    assert_refused(small().max_contacts(!0).build(), "max_contacts is");
}

/// The least, the greatest, nothing, next to nothing, or something usual.
fn wild(rng: &mut Rng) -> Fixed32 {
    let usual = rng.range(fx!(0), fx!(2));
    let rare = [Fixed32::MIN, Fixed32::MAX, fx!(0), fx!(0.011), fx!(16000)];
    *rare.get(rng.range(0, 24_u32) as usize).unwrap_or(&usual)
}

fn wild_vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(wild(rng), wild(rng), wild(rng))
}

/// `SEEDS=500` makes it thorough.
#[test]
fn extreme_values_neither_abort_nor_desync() {
    let seeds = std::env::var("SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    // In the last step of seed 36, a body that touches the floor blows up.
    for seed in (0..seeds).chain([36]) {
        let mut world = yard::start(small().rollback(64), 4);
        let rng = &mut Rng::new(seed);
        for _ in 0..24 {
            let mut body = prop(wild_vector(rng), Collider::cuboid(wild_vector(rng)));
            body.collider.shape = [Shape::Box, Shape::Sphere, Shape::Cylinder, Shape::Custom]
                [rng.range(0, 4_u32) as usize];
            body.collider.geometry = spike();
            body.transform.rotation.w = tnx::Unit32::from_bits(wild(rng).to_bits());
            (body.rigid.mass, body.rigid.continuous) = (wild(rng), rng.chance(fx!(0.3)));
            (body.rigid.impulse, body.rigid.torque) = (wild_vector(rng), wild_vector(rng));
            let from = body.transform;
            let to = wild_vector(rng);
            let _ = world.cast_shape(&body.collider, from, to, Filter::SOLID);
            world.cast_ray_all(from.position, to, Filter::SOLID);
            let body = world.spawn(body).unwrap();
            let mut joint = Joint::hinge(wild_vector(rng), wild_vector(rng)).holding(body);
            (joint.motor_speed, joint.motor_force) = (wild(rng), wild(rng));
            let mut walker = walker(wild_vector(rng), wild_vector(rng));
            (walker.character.jump, walker.character.rise) = (wild(rng), wild(rng));
            match rng.range(0, 4_u32) {
                0 => drop(world.spawn(Tether { joint })),
                1 => {
                    let walker = world.spawn(walker).unwrap();
                    world.apply_impulse(walker, wild_vector(rng)).unwrap();
                }
                2 => drop(fit(
                    &mut world,
                    body,
                    wild_vector(rng),
                    Collider::cuboid(wild_vector(rng)),
                )),
                _ => {}
            }
            (0..8).for_each(|_| world.step());
        }
        let hash = world.hash();
        let snapshot = world.snapshot();
        world.replay_all_from(world.tick() - 60).unwrap();
        assert_eq!(world.hash(), hash, "seed {seed}");
        world.restore(&snapshot).unwrap();
        assert_eq!(world.hash(), hash, "seed {seed}");
    }
}
