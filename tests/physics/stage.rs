//! The entity types of these tests, and short ways to set a scene and to check it.

use std::process::Command;

use tnx::prelude::*;

#[entity]
#[derive(Default)]
pub struct Prop {
    pub transform: Transform,
    pub collider: Collider,
    pub rigid: RigidBody,
    pub look: Look,
}

#[entity]
#[derive(Default)]
pub struct Wall {
    pub transform: Transform,
    pub collider: Collider,
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Ground {
    pub transform: Transform,
    pub collider: Collider,
}

#[entity]
#[derive(Default)]
pub struct Walker {
    pub transform: Transform,
    pub collider: Collider,
    pub character: Character,
}

#[entity]
#[derive(Default)]
pub struct Tether {
    pub joint: Joint,
}

#[entity]
#[derive(Default)]
pub struct Thread {
    pub joint: Joint,
    pub breakable: Breakable,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Course {
    pub velocity: Vec3,
}

/// A kinematic body that its own hook moves.
#[entity]
#[derive(Default)]
pub struct Lift {
    pub transform: Transform,
    pub collider: Collider,
    pub rigid: RigidBody,
    pub course: Course,
}

#[entity]
impl Lift {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.course.velocity * tick.dt();
    }
}

/// Something with no collider that its own hook moves.
#[entity]
#[derive(Default)]
pub struct Drone {
    pub transform: Transform,
    pub course: Course,
}

#[entity]
impl Drone {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.course.velocity * tick.dt();
    }
}

/// Gathers the cases of a test that go wrong, so that one run shows them all.
#[derive(Default)]
pub struct Cases(Vec<String>);

impl Cases {
    pub fn check(&mut self, holds: bool, case: std::fmt::Arguments<'_>) {
        self.0.extend((!holds).then(|| case.to_string()));
    }

    #[track_caller]
    pub fn finish(self) {
        assert!(self.0.is_empty(), "\n{}", self.0.join("\n"));
    }
}

/// The level direction that is so many degrees from +X towards +Z.
pub fn heading(degrees: i32) -> Vec3 {
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    v(cos, 0, sin)
}

/// Boxes, each a centre and a size, as vertices and triangles.
pub fn boxes_mesh(boxes: &[[Vec3; 2]]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    const FACES: [[u32; 4]; 6] = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for &[center, size] in boxes {
        for [a, b, c, d] in FACES.map(|face| face.map(|corner| corner + vertices.len() as u32)) {
            triangles.extend([[a, b, c], [a, c, d]]);
        }
        vertices.extend((0..8).map(|at| {
            let side = |bit: u32, size: Fixed32| if at & bit == 0 { -size / 2 } else { size / 2 };
            center + Vec3::new(side(1, size.x), side(2, size.y), side(4, size.z))
        }));
    }
    (vertices, triangles)
}

/// An open box of 1 m with walls of 0.1 m, whose base is at y = 0, in convex pieces.
pub fn bin() -> Geometry {
    let (vertices, triangles) = boxes_mesh(&[
        [v(0, 0.05, 0), v(1, 0.1, 1)],
        [v(-0.45, 0.5, 0), v(0.1, 1, 1)],
        [v(0.45, 0.5, 0), v(0.1, 1, 1)],
        [v(0, 0.5, -0.45), v(1, 1, 0.1)],
        [v(0, 0.5, 0.45), v(1, 1, 0.1)],
    ]);
    Geometry::decomposed("bin", &vertices, &triangles).unwrap()
}

/// Attaches a new collider to `parent`.
pub fn fit(
    world: &mut Context,
    parent: impl Into<EntityId>,
    at: Vec3,
    collider: Collider,
) -> Handle<Wall> {
    let child = world
        .spawn(Wall {
            collider,
            ..Wall::default()
        })
        .unwrap();
    world.attach(child, parent, Transform::at(at)).unwrap();
    child
}

pub fn n(value: f64) -> Fixed32 {
    Fixed32::from_num(value)
}

pub fn v(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(n(x.into()), n(y.into()), n(z.into()))
}

/// Small limits, which make a world quick to build.
pub fn small() -> WorldBuilder {
    World::builder().max_bodies(4096).max_contacts(8192)
}

/// A world with a floor whose top is at y = 0.
pub fn floored(builder: WorldBuilder) -> World {
    let mut world = builder.build().unwrap();
    let floor = Ground {
        transform: Transform::at(Vec3::NEG_Y),
        collider: Collider::cuboid(v(100, 2, 100)),
    };
    world.spawn(floor).unwrap();
    world
}

pub fn weightless() -> World {
    small().gravity(Vec3::ZERO).build().unwrap()
}

/// A dynamic body of 1 kg with no damping.
pub fn prop(at: Vec3, collider: Collider) -> Prop {
    let mut prop = Prop::default();
    (prop.transform.position, prop.collider) = (at, collider);
    (prop.rigid.linear_damping, prop.rigid.angular_damping) = (fx!(0), fx!(0));
    prop
}

pub fn cube(at: Vec3) -> Prop {
    prop(at, Collider::default())
}

pub fn ball(at: Vec3) -> Prop {
    prop(at, Collider::sphere(fx!(0.5)))
}

pub fn wall(at: Vec3, size: Vec3) -> Wall {
    Wall {
        transform: Transform::at(at),
        collider: Collider::cuboid(size),
    }
}

/// A person of 1.8 m whose origin is at their feet.
pub fn walker(at: Vec3, walk: Vec3) -> Walker {
    let mut walker = Walker {
        transform: Transform::at(at),
        collider: Collider::capsule(fx!(0.3), fx!(1.8)),
        ..Walker::default()
    };
    (walker.collider.offset.y, walker.character.walk) = (fx!(0.9), walk);
    walker
}

pub fn lift(at: Vec3, velocity: Vec3) -> Lift {
    Lift {
        transform: Transform::at(at),
        collider: Collider::cuboid(v(4, 0.5, 4)),
        rigid: RigidBody::kinematic(),
        course: Course { velocity },
    }
}

/// A square pyramid, 1 m wide and high, whose base is at y = 0.
pub fn spike() -> Geometry {
    let base = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, z)| v(x, 0, z));
    Geometry::hull("spike", &[&base[..], &[Vec3::Y]].concat()).unwrap()
}

/// A square of 8 m at y = 0, in two triangles.
pub fn sheet() -> Geometry {
    let corners = [v(-4, 0, -4), v(-4, 0, 4), v(4, 0, 4), v(4, 0, -4)];
    Geometry::mesh("sheet", &corners, &[[0, 1, 2], [0, 2, 3]]).unwrap()
}

/// Terrain of 8 by 6 m, whose height is half the distance from x = 0.
pub fn valley() -> Geometry {
    let heights = (0..9 * 7).map(|at: i32| fx!(0.5) * (at % 9 - 4).abs());
    Geometry::height_field("valley", 9, &heights.collect::<Vec<_>>()).unwrap()
}

/// Runs so many physics steps of 8 ticks, which must have no fault.
#[track_caller]
pub fn run(world: &mut World, steps: u32) {
    (0..8 * steps).for_each(|_| world.step());
    assert_eq!(faults(world), [""; 0]);
}

pub fn faults(world: &mut World) -> Vec<String> {
    world.take_faults().iter().map(|f| f.to_string()).collect()
}

/// As [`run`], and gives each event of one type.
pub fn events_in<T: tnx::Event>(world: &mut World, steps: u32) -> Vec<T> {
    let ticks = (0..8 * steps).flat_map(|_| {
        world.step();
        world.events::<T>().collect::<Vec<_>>()
    });
    ticks.collect()
}

pub fn place(world: &Context, entity: impl Into<EntityId>) -> Vec3 {
    world.component::<Transform>(entity).unwrap().position
}

pub fn sleeps(world: &World, entity: impl Into<EntityId>) -> bool {
    world.flags(entity).unwrap().contains(Flags::ASLEEP)
}

#[track_caller]
pub fn assert_near(value: Fixed32, expected: f64, within: f64) {
    let gap = (value.to_num::<f64>() - expected).abs();
    assert!(gap <= within, "{value} is not {expected} ± {within}");
}

#[track_caller]
pub fn assert_at(value: Vec3, expected: Vec3, within: f64) {
    let gap = value.distance(expected);
    assert!(gap <= n(within), "{value:?} is {gap} from {expected:?}");
}

/// Runs one test in a process of its own, with `CHILD` set to `task`, and gives what it printed.
#[track_caller]
pub fn in_child(test: &str, task: impl AsRef<std::ffi::OsStr>) -> String {
    let child = Command::new(std::env::current_exe().unwrap())
        .args([test, "--nocapture"])
        .env("CHILD", task)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&child.stdout).into_owned();
    assert!(said.contains(" 1 passed"), "{child:?}");
    said
}
