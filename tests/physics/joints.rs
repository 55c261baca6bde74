//! Each kind of joint, its limits and its motor.

use tnx::prelude::*;

use crate::stage::*;

/// A cube at the origin on `joint`, under gravity.
fn hung(joint: Joint) -> (World, Handle<Prop>, Handle<Tether>) {
    let mut world = small().build().unwrap();
    let mut cube = cube(Vec3::ZERO);
    cube.rigid.linear_damping = fx!(2);
    let cube = world.spawn(cube).unwrap();
    let joint = joint.holding(cube);
    let tether = world.spawn(Tether { joint }).unwrap();
    (world, cube, tether)
}

#[test]
fn each_joint_lets_its_body_fall_only_so_far() {
    let hinge = Joint::hinge(v(2, 0, 0), Vec3::Z);
    let slider = Joint::slider(v(1, 1, 0));
    let rod = Joint::distance(v(0, 0, 3));
    for (joint, rest) in [
        (Joint::default(), Vec3::ZERO),
        (hinge, v(2, -2, 0)),
        (hinge.limited(fx!(-5), fx!(30)), v(0.268, -1, 0)),
        (slider.limited(fx!(-2), fx!(1)), v(-1.414, -1.414, 0)),
        (hinge.limited(fx!(-180), fx!(30)), v(0.268, -1, 0)),
        (
            Joint::hinge(v(-2, 0, 0), Vec3::Z).limited(fx!(-30), fx!(180)),
            v(-0.268, -1, 0),
        ),
        (Joint::ball(v(2, 0, 2)), v(2, -2.828, 2)),
        (Joint::cone(v(0, 0, 2), Vec3::Z, fx!(30)), v(0, -1, 0.268)),
        (rod, v(0, -3, 3)),
        (rod.limited(fx!(0), fx!(5)), v(0, -5, 3)),
    ] {
        let (mut world, cube, _) = hung(joint);
        run(&mut world, 64 * 6);
        // A slow swing may fall asleep as it turns.
        assert_at(place(&world, cube), rest, 0.15);
    }
}

#[test]
fn a_motor_drives_at_its_speed_and_can_be_changed() {
    let (mut world, cube, tether) = hung(Joint::slider(Vec3::Y));
    let drive = |world: &mut World, tether: Handle<Tether>, speed| {
        let set = |own: &mut Tether| {
            (own.joint.motor_speed, own.joint.motor_force) = (n(speed), fx!(1000));
        };
        world.update(tether, set).unwrap();
        run(world, 64);
    };
    for (speed, height) in [(2.0, 2.0), (0.0, 2.0), (-0.5, 1.5)] {
        drive(&mut world, tether, speed);
        assert_at(place(&world, cube), v(0, height, 0), 0.01);
    }
    let (mut world, cube, tether) = hung(Joint::hinge(Vec3::ZERO, Vec3::Y));
    drive(&mut world, tether, 90.0);
    let turned = world.get(cube).unwrap().transform.rotation * Vec3::X;
    assert_at(turned, Vec3::NEG_Z, 0.01);
}

#[test]
fn a_slow_motor_keeps_its_body_awake_and_a_brake_does_not() {
    let mut joint = Joint::slider(Vec3::Y);
    (joint.motor_speed, joint.motor_force) = (fx!(0.02), fx!(1000));
    let (mut world, cube, tether) = hung(joint);
    run(&mut world, 64 * 3);
    assert_at(place(&world, cube), v(0, 0.06, 0), 0.002);
    (world.update(tether, |own| own.joint.motor_speed = fx!(0))).unwrap();
    run(&mut world, 64);
    assert!(sleeps(&world, cube));
}

#[test]
fn fixed_bodies_move_as_one_and_overlap_in_peace() {
    let mut world = weightless();
    let [a, b] = [0.0, 0.5].map(|x| world.spawn(cube(v(x, 0, 0))).unwrap());
    let joint = Joint::default().holding(a).to(b);
    world.spawn(Tether { joint }).unwrap();
    world.apply_impulse(a, v(-2, 0, 0)).unwrap();
    run(&mut world, 64);
    assert_at(place(&world, a), v(-1, 0, 0), 0.01);
    assert_at(place(&world, b), v(-0.5, 0, 0), 0.01);
}

#[test]
fn a_sleeper_falls_when_its_joint_goes() {
    let (mut world, cube, tether) = hung(Joint::default());
    run(&mut world, 64);
    assert!(sleeps(&world, cube));
    world.despawn(tether).unwrap();
    run(&mut world, 64);
    assert!(place(&world, cube).y < fx!(-2));
}

#[test]
fn a_joint_breaks_with_either_body_and_no_newcomer_takes_its_place() {
    let mut world = small().build().unwrap();
    let hook = world.spawn(wall(v(0, 2, 0), Vec3::ONE)).unwrap();
    let cube = world.spawn(cube(Vec3::ZERO)).unwrap();
    let joint = Joint::distance(Vec3::ZERO).holding(cube).to(hook);
    let entity = world.spawn(Tether { joint }).unwrap().into();
    run(&mut world, 64);
    assert_at(place(&world, cube), Vec3::ZERO, 0.01);
    world.despawn(hook).unwrap();
    world.spawn(wall(v(0, 2, 0), Vec3::ONE)).unwrap();
    let broken = events_in::<JointBroken>(&mut world, 64);
    assert_eq!(broken, [JointBroken { entity }]);
    assert!(place(&world, cube).y < fx!(-4));
}

#[test]
fn a_joint_holds_while_its_body_changes_shape() {
    let (mut world, cube, _) = hung(Joint::default());
    run(&mut world, 8);
    (world.update(cube, |own| own.collider = Collider::of(spike()))).unwrap();
    assert_eq!(events_in::<JointBroken>(&mut world, 64), []);
    assert_at(place(&world, cube), Vec3::ZERO, 0.01);
}

#[test]
fn each_joint_bears_its_load_and_breaks_once_above_it() {
    let joints = [
        Joint::default(),
        Joint::hinge(Vec3::Y, Vec3::X),
        Joint::slider(Vec3::X),
        Joint::slider(Vec3::Y).limited(fx!(0), fx!(1)),
        Joint::distance(Vec3::Y),
        Joint::ball(Vec3::Y),
        Joint::cone(Vec3::Y, Vec3::Y, fx!(20)),
    ];
    for joint in joints {
        let mut world = small().build().unwrap();
        let cube = world.spawn(cube(Vec3::ZERO)).unwrap();
        let joint = joint.holding(cube);
        let breakable = Breakable::above(fx!(10.5));
        let thread = world.spawn(Thread { joint, breakable }).unwrap();
        assert_eq!(events_in::<JointBroken>(&mut world, 64), [], "{joint:?}");
        world
            .update(cube, |own| own.rigid.force = v(0, -1, 0))
            .unwrap();
        let entity = thread.into();
        assert_eq!(
            events_in::<JointBroken>(&mut world, 8),
            [JointBroken { entity }],
            "{joint:?}"
        );
        world
            .update(thread, |own| own.joint.collides = true)
            .unwrap();
        assert_eq!(events_in::<JointBroken>(&mut world, 64), []);
        assert!(place(&world, cube).y < fx!(-5));
    }
}

#[test]
fn a_shelf_breaks_under_its_torque() {
    for (torque, breaks) in [(fx!(30), 0), (fx!(18), 1)] {
        let mut world = small().build().unwrap();
        let cube = world.spawn(cube(Vec3::ZERO)).unwrap();
        let joint = Joint {
            anchor: v(2, 0, 0),
            ..Joint::default()
        }
        .holding(cube);
        world
            .spawn(Thread {
                joint,
                breakable: Breakable {
                    torque,
                    ..Breakable::default()
                },
            })
            .unwrap();
        assert_eq!(events_in::<JointBroken>(&mut world, 32).len(), breaks);
    }
}
