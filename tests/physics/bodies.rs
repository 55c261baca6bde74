//! Bodies: each kind, shape and property, sleep, and how they reach the screen.

use tnx::host::Host;
use tnx::prelude::*;

use crate::stage::*;

#[test]
fn a_body_falls_as_gravity_says_at_any_divisor() {
    for divisor in [1, 8, 32] {
        let mut world = small().physics_divisor(divisor).build().unwrap();
        let ball = world.spawn(ball(Vec3::ZERO)).unwrap();
        run(&mut world, 64);
        assert_eq!(world.physics_stats().steps, u64::from(512 / divisor));
        assert_at(world.velocity(ball).unwrap(), v(0, -9.81, 0), 0.001);
        // Each step moves at the speed of its end.
        let fallen = 9.81 / 2.0 * (1.0 + f64::from(divisor) / 512.0);
        assert_near(place(&world, ball).y, -fallen, 0.002);
    }
}

#[test]
fn each_convex_shape_rests_at_its_height_and_falls_asleep() {
    let mut upright = prop(Vec3::ZERO, Collider::capsule(fx!(0.25), fx!(1.5)));
    upright.rigid.upright = true;
    let mut offset = cube(Vec3::ZERO);
    offset.collider.offset.y = fx!(-0.5);
    let shapes = [
        (prop(Vec3::ZERO, Collider::cuboid(v(1, 0.6, 2))), 0.3),
        (prop(Vec3::ZERO, Collider::sphere(fx!(0.7))), 0.7),
        (prop(Vec3::ZERO, Collider::cylinder(fx!(1), fx!(0.8))), 0.4),
        (prop(Vec3::ZERO, Collider::of(spike())), 0.0),
        (upright, 0.75),
        (offset, 1.0),
    ];
    let mut world = floored(small());
    let mut x = 0;
    let dropped = shapes.map(|(mut prop, height)| {
        x += 4;
        prop.transform.position = v(x, 1.5, 0);
        (world.spawn(prop).unwrap(), height)
    });
    run(&mut world, 128);
    for (prop, height) in dropped {
        assert_near(place(&world, prop).y, height, 0.025);
        assert!(sleeps(&world, prop));
    }
    let outlines = world.collider_outlines();
    assert_eq!(outlines.iter().filter(|outline| outline.asleep).count(), 6);
    for outline in &outlines[1..] {
        let ends = outline.lines.as_flattened().iter();
        assert_near(ends.map(|end| end.y).min().unwrap(), 0.0, 0.025);
    }
}

#[test]
fn a_mesh_and_a_height_field_carry_bodies_and_scale() {
    let mut world = small().build().unwrap();
    let mut mesh = Wall::default();
    let mut terrain = Wall::default();
    (mesh.collider, terrain.collider) = (Collider::of(sheet()), Collider::of(valley()));
    mesh.collider.size = v(2, 1, 2);
    terrain.transform.position = v(30, 0, 0);
    world.spawn_batch([mesh, terrain]).unwrap();
    let mut rolling = ball(v(32, 2, 0));
    rolling.rigid.linear_damping = fx!(2);
    let props = [cube(v(7, 1, 0)), cube(v(9, 1, 0)), rolling].map(|p| world.spawn(p).unwrap());
    run(&mut world, 256);
    assert_at(place(&world, props[0]), v(7, 0.5, 0), 0.03);
    assert!(place(&world, props[1]).y < fx!(-10), "it is past the edge");
    assert_at(place(&world, props[2]), v(30, 0.56, 0), 0.05);
}

#[test]
fn a_faint_force_or_torque_keeps_its_body_awake() {
    let mut world = weightless();
    let [pushed, turned, drifting] = [0, 5, 10].map(|z| {
        let mut heavy = cube(v(0, 0, z));
        heavy.rigid.mass = fx!(600);
        world.spawn(heavy).unwrap()
    });
    (world.update(pushed, |own| own.rigid.force = v(30, 0, 0))).unwrap();
    (world.update(turned, |own| own.rigid.torque = v(0, 2, 0))).unwrap();
    world.set_velocity(drifting, v(0.02, 0, 0)).unwrap();
    run(&mut world, 128);
    assert_at(world.velocity(pushed).unwrap(), v(0.1, 0, 0), 0.001);
    assert_at(world.spin(turned).unwrap(), v(0, 0.04, 0), 0.001);
    assert!(sleeps(&world, drifting));
}

#[test]
fn impulses_and_forces_follow_the_mass() {
    let mut world = weightless();
    let [kicked, pushed, turned] = [0, 5, 10].map(|z| {
        let mut heavy = cube(v(0, 0, z));
        heavy.rigid.mass = fx!(4);
        world.spawn(heavy).unwrap()
    });
    world.apply_impulse(kicked, v(8, 0, 0)).unwrap();
    (world.update(pushed, |own| own.rigid.force = v(2, 0, 0))).unwrap();
    (world.apply_impulse_at(turned, v(2, 0, 0), v(0, 0.5, 10))).unwrap();
    run(&mut world, 64);
    assert_at(world.velocity(kicked).unwrap(), v(2, 0, 0), 0.001);
    assert_eq!(world.get(kicked).unwrap().rigid.impulse, Vec3::ZERO);
    assert_at(world.velocity(pushed).unwrap(), v(0.5, 0, 0), 0.001);
    // A cube's inertia is a sixth of its mass.
    assert_at(world.spin(turned).unwrap(), v(0, 0, -1.5), 0.001);

    world.set_velocity(kicked, Vec3::Y).unwrap();
    assert_eq!(world.velocity(kicked), Some(Vec3::Y));
    run(&mut world, 64);
    assert_at(place(&world, kicked), v(2, 1, 0), 0.001);
}

#[test]
fn friction_restitution_damping_and_gravity_scale_each_act() {
    let mut world = floored(small());
    let [rough, smooth] = [(0.5, 0), (0.0, 3)].map(|(friction, z)| {
        let mut slider = cube(v(0, 0.5, z));
        (slider.collider.friction, slider.rigid.new_velocity) = (n(friction), Some(v(4, 0, 0)));
        world.spawn(slider).unwrap()
    });
    let mut bouncy = ball(v(0, 0.6, 6));
    (bouncy.collider.restitution, bouncy.rigid.gravity_scale) = (fx!(0.5), fx!(0));
    bouncy.rigid.new_velocity = Some(v(0, -6, 0));
    let mut damped = ball(v(0, 5, 9));
    (damped.rigid.linear_damping, damped.rigid.angular_damping) = (fx!(1), fx!(2));
    (damped.rigid.new_velocity, damped.rigid.new_spin) = (Some(Vec3::X), Some(Vec3::Y));
    damped.rigid.gravity_scale = fx!(0);
    let [bouncy, damped] = [bouncy, damped].map(|prop| world.spawn(prop).unwrap());
    run(&mut world, 64);
    assert_near(place(&world, rough).x, 16.0 / 9.81, 0.05);
    assert_near(place(&world, smooth).x, 4.0, 0.01);
    assert_near(world.velocity(bouncy).unwrap().y, 3.0, 0.01);
    assert_near(world.velocity(damped).unwrap().x, (-1_f64).exp(), 0.01);
    assert_near(world.spin(damped).unwrap().y, (-2_f64).exp(), 0.01);

    (world.update(smooth, |own| own.collider.friction = fx!(0.5))).unwrap();
    run(&mut world, 64);
    assert_near(place(&world, smooth).x, 4.0 + 16.0 / 9.81, 0.05);
}

#[test]
fn only_a_continuous_body_is_stopped_by_a_thin_wall() {
    let mut world = weightless();
    world.spawn(wall(v(5, 0, 0), v(0.05, 9, 9))).unwrap();
    let [swept, plain] = [(true, 0), (false, 2)].map(|(continuous, z)| {
        let mut bullet = prop(v(0, 0, z), Collider::sphere(fx!(0.05)));
        (bullet.rigid.continuous, bullet.rigid.new_velocity) = (continuous, Some(v(200, 0, 0)));
        world.spawn(bullet).unwrap()
    });
    run(&mut world, 8);
    assert!(place(&world, swept).x < fx!(5));
    assert_near(place(&world, plain).x, 25.0, 0.01);
}

#[test]
fn bodies_collide_only_if_both_masks_agree() {
    let mut world = floored(small());
    let mut shelf = wall(v(0, 2, 0), v(20, 1, 4));
    (shelf.collider.layer, shelf.collider.mask) = (31, !4);
    world.spawn(shelf).unwrap();
    let cubes = [(-3, 1, !0), (0, 2, !0), (3, 1, !(1 << 31))].map(|(x, layer, mask)| {
        let mut cube = cube(v(x, 3.2, 0));
        (cube.collider.layer, cube.collider.mask) = (layer, mask);
        world.spawn(cube).unwrap()
    });
    run(&mut world, 96);
    for (cube, height) in cubes.into_iter().zip([3.0, 0.5, 0.5]) {
        assert_near(place(&world, cube).y, height, 0.03);
    }
}

#[test]
fn a_kinematic_body_carries_its_load_and_stops_with_its_transform() {
    let mut world = small().build().unwrap();
    let lift = world.spawn(lift(Vec3::ZERO, v(0.5, 1, 0))).unwrap();
    let load = world.spawn(cube(v(0, 0.75, 0))).unwrap();
    run(&mut world, 128);
    assert_eq!(place(&world, lift), v(1, 2, 0));
    assert_at(world.velocity(lift).unwrap(), v(0.5, 1, 0), 0.01);
    assert_at(place(&world, load), v(1, 2.75, 0), 0.08);
    (world.update(lift, |own| own.course.velocity = Vec3::ZERO)).unwrap();
    run(&mut world, 128);
    assert_eq!(world.velocity(lift), Some(Vec3::ZERO));
    assert!(sleeps(&world, lift) && sleeps(&world, load));
    assert_near(place(&world, load).y, 2.75, 0.03);
}

#[test]
fn a_sleeper_wakes_when_its_support_goes_or_it_is_teleported() {
    type Removal = fn(&mut World, Handle<Wall>) -> tnx::Result<()>;
    let removals: [Removal; 4] = [
        |world, shelf| world.despawn(shelf),
        |world, shelf| world.set_flags(shelf, Flags::ACTIVE, false),
        |world, shelf| world.teleport(shelf, v(9, 2, 0)),
        |world, shelf| world.update(shelf, |own| own.collider.mask = 0),
    ];
    for remove in removals {
        let mut world = floored(small());
        let shelf = world.spawn(wall(v(0, 2, 0), Vec3::ONE)).unwrap();
        let cube = world.spawn(cube(v(0, 3, 0))).unwrap();
        run(&mut world, 48);
        assert!(sleeps(&world, cube));
        remove(&mut world, shelf).unwrap();
        run(&mut world, 1);
        assert!(!sleeps(&world, cube));
        run(&mut world, 96);
        assert_at(place(&world, cube), v(0, 0.5, 0), 0.05);
        world.teleport(cube, v(-5, 1, 0)).unwrap();
        run(&mut world, 32);
        assert_at(place(&world, cube), v(-5, 0.5, 0), 0.05);
    }
}

#[test]
fn only_awake_bodies_are_pulled_the_last_time_as_they_fall_asleep() {
    let mut world = floored(small());
    let sleepers = (0..300).map(|at| {
        let mut cube = cube(v(at % 20 * 2 - 20, 0.5, at / 20 * 2 + 3));
        cube.rigid.starts_asleep = true;
        cube
    });
    let sleepers = world.spawn_batch(sleepers.collect::<Vec<_>>()).unwrap();
    let awake = world.spawn(cube(v(0, 1, 0))).unwrap();
    run(&mut world, 1);
    assert!(sleeps(&world, sleepers[7]) && !sleeps(&world, awake));
    world.step();
    assert!(world.changed::<Prop>().eq([awake]));
    while !sleeps(&world, awake) {
        world.step();
        assert_eq!(world.physics_stats().pulls, 1);
    }
    let stats = world.physics_stats();
    assert_eq!((stats.bodies, stats.awake), (302, 0));
    run(&mut world, 4);
    let later = world.physics_stats();
    assert_eq!((later.pulls, later.steps), (0, stats.steps));
}

#[test]
fn a_body_moves_on_screen_in_every_tick_and_the_simulation_never_sees_that() {
    let mut world = weightless();
    let mut mover = ball(Vec3::ZERO);
    mover.rigid.new_velocity = Some(v(8, 0, 0));
    let mover = world.spawn(mover).unwrap();
    let (mut publisher, mut subscriber) = tnx::publish::channel();
    for tick in 1..=24 {
        world.step();
        let expected = fx!(8) * tick / 512;
        let hash = world.hash();
        assert_eq!(world.drawn_transform(mover).unwrap().position.x, expected);
        subscriber.request();
        assert!(world.publish(&mut publisher));
        let shown = subscriber.receive(|frame| frame.page(0).columns[0][0]);
        assert_eq!(shown, Some(expected.to_bits() as u32));
        assert_eq!(place(&world, mover).x, fx!(0.125) * ((tick + 7) / 8));
        assert_eq!(world.hash(), hash);
    }
}

#[test]
fn defragmenting_leaves_no_body_behind() {
    let mut world = (small().deterministic(false).gravity(Vec3::ZERO).build()).unwrap();
    let walls = (0..1100).map(|at| wall(v(at * 2, 0, 0), Vec3::ONE));
    let walls = world.spawn_batch(walls.collect::<Vec<_>>()).unwrap();
    run(&mut world, 1);
    for (gone, left) in [(1024..1100, 1024), (0..1000, 24), (1000..1024, 0)] {
        (walls[gone].iter()).for_each(|wall| world.despawn(*wall).unwrap());
        world.defragment();
        run(&mut world, 1);
        assert_eq!(world.physics_stats().bodies, left);
    }
}

#[test]
fn a_world_with_physics_off_has_no_bodies() {
    let mut world = small().physics(false).build().unwrap();
    let ball = world.spawn(ball(Vec3::Y)).unwrap();
    run(&mut world, 4);
    assert_eq!(place(&world, ball), Vec3::Y);
    assert_eq!(world.physics_stats().bodies, 0);
}
