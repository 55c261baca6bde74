//! Attached colliders: the shapes of a dynamic body, and bodies that follow anything else.

use tnx::prelude::*;

use crate::stage::*;

fn first_hit(world: &World, at: Vec3, filter: Filter) -> Option<EntityId> {
    Some(
        world
            .cast_ray(at + v(0, 3, 0), at - v(0, 0.5, 0), filter)?
            .entity,
    )
}

#[test]
fn rays_find_an_attached_collider_where_it_is_on_every_tick() {
    let velocity = v(10, 0, 0);
    for kind in 0..5 {
        for sensor in [false, true] {
            let mut world = weightless();
            let mut body = cube(Vec3::ZERO);
            (body.rigid.new_velocity, body.rigid.new_spin) = (Some(velocity), Some(v(0, kind, 0)));
            let parent: EntityId = match kind {
                0 | 1 => world.spawn(body).unwrap().into(),
                2 => world.spawn(walker(Vec3::ZERO, velocity)).unwrap().into(),
                3 => world.spawn(lift(Vec3::ZERO, velocity)).unwrap().into(),
                _ => (world.spawn(Drone {
                    course: Course { velocity },
                    ..Drone::default()
                }))
                .unwrap()
                .into(),
            };
            let arm = world.spawn(Drone::default()).unwrap();
            world
                .attach(arm, parent, Transform::at(v(0, 0, 2)))
                .unwrap();
            let tip = fit(
                &mut world,
                arm,
                v(0, 0, 1),
                Collider {
                    sensor,
                    ..Collider::sphere(fx!(0.01))
                },
            );
            for tick in 0..80 {
                world.step();
                let found = first_hit(&world, place(&world, tip), Filter::SOLID.with_sensors());
                assert_eq!(found, Some(tip.into()), "kind {kind}, tick {tick}");
            }
            assert!(place(&world, tip).x > fx!(1.4));
        }
    }
}

#[test]
fn a_shield_stops_others_and_not_its_bearer() {
    let mut world = floored(small());
    let runner = world.spawn(walker(Vec3::ZERO, v(8, 0, 0))).unwrap();
    let shield = fit(
        &mut world,
        runner,
        v(0.4, 1, 0),
        Collider::cuboid(v(0.3, 1, 1)).with_events(),
    );
    fit(
        &mut world,
        runner,
        Vec3::Y,
        Collider::sphere(fx!(0.4)).into_sensor(),
    );
    let mut ball = prop(v(10, 1, 0.45), Collider::sphere(fx!(0.1)));
    ball.rigid.gravity_scale = fx!(0);
    let ball = world.spawn(ball).unwrap();
    let began = events_in::<ContactBegan>(&mut world, 128);
    assert_near(place(&world, runner).x, 16.0, 0.01);
    assert!(
        !began.is_empty()
            && began
                .iter()
                .all(|it| it.entity == shield && it.other == ball)
    );
    assert!(world.velocity(ball).unwrap().x > fx!(4));
    assert_eq!(
        first_hit(&world, place(&world, shield), Filter::SOLID.without(runner)),
        None
    );
}

/// A top of 2 by 1 m at a height of 1 m, and four legs.
fn table(world: &mut World, at: Vec3) -> (Handle<Prop>, [Handle<Wall>; 4]) {
    let mut top = prop(at, Collider::cuboid(v(2, 0.1, 1)));
    top.rigid.mass = fx!(20);
    let top = world.spawn(top).unwrap();
    let leg = Collider::cuboid(v(0.1, 1, 0.1)).with_events();
    let corners = [(-0.9, -0.4), (0.9, -0.4), (-0.9, 0.4), (0.9, 0.4)];
    (
        top,
        corners.map(|(x, z)| fit(world, top, v(x, -0.5, z), leg)),
    )
}

#[test]
fn a_table_stands_on_its_legs_and_events_and_rays_name_each() {
    let mut world = floored(small());
    let (top, legs) = table(&mut world, v(0, 1.2, 0));
    let began = events_in::<ContactBegan>(&mut world, 96);
    assert_eq!(
        began.iter().map(|it| it.entity).collect::<Vec<_>>(),
        legs.map(EntityId::from)
    );
    assert_at(place(&world, top), Vec3::Y, 0.025);
    assert!(sleeps(&world, top));

    let [from, to] = [-5, 5].map(|x| v(x, 0.5, 0.4));
    let along = |filter| {
        world
            .cast_ray_all(from, to, filter)
            .iter()
            .map(|it| it.entity)
            .collect::<Vec<_>>()
    };
    assert_eq!(along(Filter::SOLID), [legs[2], legs[3]].map(EntityId::from));
    assert!(along(Filter::SOLID.without(top)).is_empty());
    assert_eq!(
        world
            .cast_ray(from, to, Filter::SOLID.without(legs[2]))
            .unwrap()
            .entity,
        legs[3]
    );
    assert_eq!(
        world.cast_ray(from.with_z(fx!(0)), to.with_z(fx!(0)), Filter::SOLID),
        None
    );

    world.apply_impulse(legs[0], v(0, 60, 0)).unwrap();
    assert_eq!(events_in::<ContactEnded>(&mut world, 8).len(), 4);
    assert_near(world.velocity(legs[1]).unwrap().y, 3.0 - 9.81 / 8.0, 0.05);
    run(&mut world, 128);
    assert!(sleeps(&world, top));
    world.despawn(legs[1]).unwrap();
    world.despawn(legs[3]).unwrap();
    run(&mut world, 128);
    assert!(place(&world, top).y < fx!(0.7));
}

#[test]
fn each_part_has_its_own_surface_and_layers() {
    let slid = |foot: Collider| {
        let mut world = floored(small());
        let mut sledge = cube(v(0, 0.7, 0));
        sledge.rigid.new_velocity = Some(v(3, 0, 0));
        let sledge = world.spawn(sledge).unwrap();
        fit(&mut world, sledge, v(0, -0.6, 0), foot);
        run(&mut world, 64);
        place(&world, sledge)
    };
    let foot = Collider::cuboid(v(3, 0.2, 2));
    assert_at(slid(foot), v(0.92, 0.7, 0), 0.06);
    assert_at(
        slid(Collider {
            friction: fx!(0),
            ..foot
        }),
        v(3, 0.7, 0),
        0.02,
    );
    assert_near(slid(Collider { mask: 2, ..foot }).y, 0.5, 0.025);
}

#[test]
fn a_scene_makes_one_body_of_a_parent_and_its_children() {
    const SCENE: &str = r#"
        [[entity]]
        name = "hammer"
        type = "Prop"
        collider.size = [2, 0.1, 0.1]
        rigid = { mass = 4, angular_damping = 0, new_spin = [0, 3.1416, 0] }

        [[entity]]
        name = "head"
        type = "Wall"
        parent = "hammer"
        transform.position = [1, 0, 0]
        collider.size = [0.2, 0.2, 0.5]
    "#;
    let mut world = weightless();
    let scene = world.load_scene_str("hammer.toml", SCENE).unwrap();
    run(&mut world, 64);
    // The two have the same volume, so half a turn about their middle exchanges them.
    assert_at(
        place(&world, scene.entity::<Prop>("hammer").unwrap()),
        Vec3::X,
        0.01,
    );
    let head = scene.entity::<Wall>("head").unwrap();
    assert_eq!(
        first_hit(&world, v(0, 0, 0.2), Filter::SOLID),
        Some(head.into())
    );
    assert_eq!(world.collider_outlines().len(), 2);
}

#[test]
fn a_detached_part_stays_behind_and_a_joint_to_a_part_says_what_to_tie() {
    let mut world = weightless();
    let (top, legs) = table(&mut world, Vec3::ZERO);
    world
        .spawn(Tether {
            joint: Joint::default().holding(legs[1]),
        })
        .unwrap();
    (0..8).for_each(|_| world.step());
    assert!(faults(&mut world)[0].contains("tie that instead"));
    world.detach(legs[0]).unwrap();
    world.set_velocity(top, v(0, 5, 0)).unwrap();
    run(&mut world, 64);
    assert_eq!(
        first_hit(&world, v(-0.9, -0.5, -0.4), Filter::SOLID),
        Some(legs[0].into())
    );
    assert!(place(&world, legs[1]).y > fx!(4));
}

#[test]
fn a_concave_body_falls_and_holds_what_is_dropped_into_it() {
    let mut world = floored(small());
    let mut bin = prop(v(0, 0.3, 0), Collider::of(bin()));
    bin.rigid.mass = fx!(10);
    let bin = world.spawn(bin).unwrap();
    let ball = world
        .spawn(prop(v(0.05, 2, 0), Collider::sphere(fx!(0.3))))
        .unwrap();
    run(&mut world, 192);
    assert_at(place(&world, bin), Vec3::ZERO, 0.04);
    assert_near(place(&world, ball).y, 0.4, 0.05);
    for at in 0..200 {
        let from = v(
            -2,
            0.03 + 0.9 * f64::from(at) / 200.0,
            0.4 * f64::from(at % 21 - 10) / 10.0,
        );
        let hit = world
            .cast_ray(from, from + v(4, 0, 0), Filter::SOLID)
            .unwrap();
        assert_near(hit.point.x, -0.5, 0.02);
    }
    assert!(
        world
            .collider_outlines()
            .iter()
            .any(|it| it.entity == bin && it.lines.len() > 100)
    );
}

#[test]
fn a_ring_of_thin_triangles_keeps_its_hole_and_a_sheet_gets_a_thickness() {
    let rim = |at: i32| heading(at / 2 * 15) + v(0, f64::from(at % 2) * 0.4, 0);
    let vertices: Vec<_> = (0..50).map(rim).collect();
    let triangles: Vec<_> = (0..48).map(|at| [at, at + 1, at + 2]).collect();
    let ring = Geometry::decomposed("ring", &vertices, &triangles).unwrap();
    let flat = Geometry::decomposed("flat", &[Vec3::ZERO, Vec3::X, Vec3::Z], &[[0, 2, 1]]).unwrap();
    let mut world = floored(small());
    let ring = world.spawn(prop(v(0, 0.2, 0), Collider::of(ring))).unwrap();
    let flat = world.spawn(prop(v(5, 0.2, 0), Collider::of(flat))).unwrap();
    run(&mut world, 96);
    for degrees in (0..360).step_by(7) {
        let hit = world
            .cast_ray(
                v(0, 0.2, 0),
                heading(degrees) * 2 + v(0, 0.2, 0),
                Filter::SOLID,
            )
            .unwrap();
        assert_eq!(hit.entity, ring);
        assert_near(hit.distance, 0.97, 0.06);
    }
    assert_at(place(&world, flat), v(5, 0, 0), 0.05);
    assert!(Geometry::decomposed("none", &[], &[]).is_err());
    assert!(Geometry::decomposed("none", &[Vec3::X], &[[0, 0, 1]]).is_err());
}

#[test]
fn a_hull_takes_as_many_points_as_a_model_has() {
    let rng = &mut tnx::Rng::new(1);
    let points: Vec<_> = (0..47_000)
        .map(|_| rng.direction() * rng.range(fx!(0.9), fx!(1)))
        .collect();
    let mut world = floored(small());
    let boulder = Collider::of(Geometry::hull("boulder", &points).unwrap());
    let boulder = world.spawn(prop(v(0, 1.2, 0), boulder)).unwrap();
    run(&mut world, 64);
    assert_near(place(&world, boulder).y, 0.97, 0.04);
}

#[test]
fn a_level_that_hangs_from_a_plain_root_acts_as_one_that_does_not() {
    let began = [false, true].map(|is_grouped| {
        let mut world = small().build().unwrap();
        let mut gate = wall(v(4, 0, 0), v(1, 4, 4));
        gate.collider.sensor = true;
        let floor = world.spawn(wall(v(0, -1, 0), v(20, 1, 20))).unwrap();
        let gate = world.spawn(gate).unwrap();
        let cart = world
            .spawn(Lift {
                course: Course::default(),
                ..lift(Vec3::Y, Vec3::ZERO)
            })
            .unwrap();
        let root = world.spawn(Drone::default()).unwrap();
        for child in [floor, gate].into_iter().filter(|_| is_grouped) {
            let offset = Transform::at(place(&world, child));
            world.attach(child, root, offset).unwrap();
        }
        run(&mut world, 1);
        let to = Transform::at(v(3, 1, 0));
        match is_grouped {
            true => world.attach(cart, root, to).unwrap(),
            false => world.update(cart, |own| own.transform = to).unwrap(),
        }
        events_in::<ContactBegan>(&mut world, 8).len()
    });
    assert_eq!(began, [1, 1]);
}
