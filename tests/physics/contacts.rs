//! Contact events and sensors.

use tnx::prelude::*;

use crate::stage::*;

#[test]
fn a_contact_begins_once_outlasts_sleep_and_ends_once() {
    let mut world = floored(small());
    let floor = world.iter::<Ground>().next().unwrap().0.into();
    let told = prop(v(3, 1.5, 0), Collider::default().with_events());
    let told = world.spawn(told).unwrap();
    world.spawn(cube(v(-3, 1.5, 0))).unwrap();
    let [began] = events_in::<ContactBegan>(&mut world, 96)[..] else {
        panic!("not one contact");
    };
    assert_eq!((began.entity, began.other), (told.into(), floor));
    assert_at(began.point, v(3, 0, 0), 0.1);
    assert_at(began.normal, Vec3::NEG_Y, 0.001);
    assert_near(began.speed, (2.0 * 9.81_f64).sqrt(), 0.2);
    assert!(sleeps(&world, told));

    world.apply_impulse(told, v(0.5, 0, 0)).unwrap();
    assert_eq!(events_in::<ContactEnded>(&mut world, 64), []);
    world.apply_impulse(told, v(0, 5, 0)).unwrap();
    let entity = told.into();
    let other = floor;
    let ended = [ContactEnded { entity, other }];
    assert_eq!(events_in::<ContactEnded>(&mut world, 16), ended);
    assert_eq!(events_in::<ContactBegan>(&mut world, 128).len(), 1);
    world.despawn(told).unwrap();
    assert_eq!(events_in::<ContactEnded>(&mut world, 2), ended);
}

#[test]
fn waking_a_stack_ends_none_of_its_contacts() {
    let mut world = floored(small());
    let told = |y| prop(v(0, y, 0), Collider::default().with_events());
    let cubes = [0.5, 1.5, 2.5].map(|y| world.spawn(told(y)).unwrap());
    assert_eq!(events_in::<ContactBegan>(&mut world, 64).len(), 3);
    assert!(sleeps(&world, cubes[0]));
    world.apply_impulse(cubes[2], v(0, -0.1, 0)).unwrap();
    assert_eq!(events_in::<ContactEnded>(&mut world, 64), []);
}

#[test]
fn a_sensor_stops_nothing_and_reports_bodies_and_characters() {
    let mut world = floored(small());
    let mut gate = wall(v(3, 1.1, 0), v(1, 2, 8));
    gate.collider = gate.collider.into_sensor();
    let gate: EntityId = world.spawn(gate).unwrap().into();
    let mut flier = ball(v(0, 1, 2));
    (flier.rigid.gravity_scale, flier.rigid.new_velocity) = (fx!(0), Some(v(6, 0, 0)));
    let flier = world.spawn(flier).unwrap().into();
    let walker = world.spawn(walker(Vec3::ZERO, v(3, 0, 0))).unwrap().into();
    let mut log = Vec::new();
    for _ in 0..1024 {
        world.step();
        log.extend((world.events()).map(|e: ContactBegan| ("in", e.entity, e.other)));
        log.extend((world.events()).map(|e: ContactEnded| ("out", e.entity, e.other)));
    }
    let expected = [
        ("in", gate, flier),
        ("out", gate, flier),
        ("in", gate, walker),
        ("out", gate, walker),
    ];
    assert_eq!(log, expected);
    assert_near(place(&world, flier).x, 12.0, 0.01);
    assert_near(place(&world, walker).x, 6.0, 0.05);
}

#[test]
fn a_body_that_sleeps_in_a_sensor_has_not_left_it() {
    let mut world = floored(small());
    let mut plate = wall(v(0, 0.6, 0), v(3, 1, 3));
    plate.collider.sensor = true;
    let plate = world.spawn(plate).unwrap();
    let cube = world.spawn(cube(v(0, 0.5, 0))).unwrap();
    assert_eq!(events_in::<ContactBegan>(&mut world, 1).len(), 1);
    assert_eq!(events_in::<ContactEnded>(&mut world, 64), []);
    assert!(sleeps(&world, cube));
    world.teleport(plate, v(9, 0.6, 0)).unwrap();
    assert_eq!(events_in::<ContactEnded>(&mut world, 2).len(), 1);
}

#[test]
fn a_moving_sensor_finds_a_sleeping_body_and_a_character_that_stands_still() {
    let mut world = floored(small());
    let mut sweeper = lift(v(-4, 0.6, 0), v(2, 0, 0));
    sweeper.collider.sensor = true;
    world.spawn(sweeper).unwrap();
    let cube = world.spawn(cube(v(1, 0.5, 1))).unwrap();
    let idler = world.spawn(walker(v(2, 0, -1), Vec3::ZERO)).unwrap();
    let began = events_in::<ContactBegan>(&mut world, 160);
    let found: Vec<_> = began.iter().map(|contact| contact.other).collect();
    assert_eq!(found, [EntityId::from(cube), idler.into()]);
    assert_eq!(events_in::<ContactEnded>(&mut world, 160).len(), 2);
}

#[construct]
#[derive(Default)]
struct Umpire {
    landings: usize,
}

#[construct]
impl Umpire {
    fn physics_step(&mut self, ctx: &mut Context) {
        self.landings += ctx.events::<ContactBegan>().count();
    }
}

#[test]
fn a_physics_step_sees_every_contact() {
    let mut world = floored(small());
    let umpire = world.create(Umpire::default()).unwrap();
    for nth in 0..20 {
        let place = v(2 * (nth % 5), 1.0 + f64::from(nth) / 10.0, 2 * (nth / 5));
        world
            .spawn(prop(place, Collider::default().with_events()))
            .unwrap();
    }
    assert_eq!(events_in::<ContactBegan>(&mut world, 96).len(), 20);
    assert_eq!(world.construct(umpire).unwrap().landings, 20);
}
