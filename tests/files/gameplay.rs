//! Constructs, attachments, grids, spatial queries and input, in scenes and in saves.

use tnx::prelude::*;
use tnx::{Grid, GridLayout, Rng};

use crate::envelope::{load, save};
use crate::game::*;
use crate::save_errors::try_mutants;

#[construct]
pub struct Gun {
    pub barrel: View<Unit>,
}

#[construct]
pub struct Turret {
    pub base: View<Rock>,
    pub gun: Owned<Gun>,
    pub shots: u32,
    /// The barrel's health when it started, and whether that was in a load.
    #[local]
    pub started: Option<(i32, bool)>,
}

#[construct]
impl Turret {
    fn post_initialize(&mut self, ctx: &mut Context) {
        let health = ctx.get(self.gun.barrel).map(|unit| unit.stats.health);
        self.started = health.map(|health| (health, ctx.is_loading()));
    }
}

#[entity]
#[derive(Default)]
pub struct Drone {
    transform: Transform,
    hitbox: Hitbox,
}

#[shared(delay = 3)]
#[derive(Default)]
pub struct Current {
    flow: Vec3,
}

#[entity]
impl Drone {
    fn pre_physics(&mut self, tick: &Tick) {
        let flow = tick.sample::<Current>(self.transform.position).flow;
        self.transform.position += flow + tick.random_direction();
    }
}

#[input]
pub struct Pilot {
    fire: Button,
}

const FORT: &str = r#"
    [[construct]]
    type = "Turret"
    name = "north"
    base = "tower"
    gun.barrel = { name = "barrel", parent = "tower", stats.health = 7, transform.position.z = 2 }

    [[construct]]
    type = "turret"

    [[entity]]
    name = "flames"
    type = "Spark"
    parent = "barrel"
    grid = { count = 2, origin = [0, 1, 0] }

    [[entity]]
    name = "tower"
    type = "Rock"
    transform = { position = [10, 0, 0], rotation.y = 90 }

    [[entity]]
    name = "drones"
    type = "Drone"
    grid = { count = [3, 1, 3], center = 0 }

    [[entity]]
    type = "Drone"
    parent = "drones[4]"
    transform.position.y = 3
"#;

#[test]
fn a_scene_binds_views_and_then_starts_its_constructs() {
    let mut world = world();
    let scene = world.load_scene_str("fort", FORT).unwrap();
    let north = scene.construct::<Turret>("north").unwrap();
    let north = world.construct(north).unwrap();
    assert_eq!(north.base.handle(), scene.entity("tower").unwrap());
    assert_eq!(north.gun.barrel.handle(), scene.entity("barrel").unwrap());
    let started = world
        .constructs::<Turret>()
        .map(|(_, turret)| turret.started);
    assert!(started.eq([Some((7, false)), Some((100, false))]));
    assert_eq!((world.count::<Rock>(), world.count::<Unit>()), (2, 2));
    assert!(scene.construct::<Gun>("north").is_err());
}

#[test]
fn the_transform_of_a_child_is_its_offset() {
    let mut world = world();
    let scene = world.load_scene_str("fort", FORT).unwrap();
    let barrel = scene.entity::<Unit>("barrel").unwrap();
    let flame = scene.entity::<Spark>("flames[1]").unwrap();
    assert_eq!(world.parent(flame), Some(barrel.into()));
    assert_eq!(
        world.get(flame).unwrap().transform.position,
        vec3(12, 1, -1)
    );
    let tower = scene.entity::<Rock>("tower").unwrap();
    assert_eq!(world.parent(barrel), Some(tower.into()));
}

#[test]
fn a_load_keeps_ids_and_views_and_leaves_the_rest_to_post_initialize() {
    let mut saved = world();
    let scene = saved.load_scene_str("fort", FORT).unwrap();
    let ids: Vec<_> = saved.constructs::<Turret>().map(|(id, _)| id).collect();
    let barrel = saved.construct(ids[1]).unwrap().gun.barrel;
    saved.update(barrel, |unit| unit.stats.health = 55).unwrap();
    saved.call(ids[1], |turret, _| turret.shots = 9).unwrap();
    saved
        .destroy(scene.construct::<Turret>("north").unwrap())
        .unwrap();

    let mut loaded = world();
    loaded.load_scene_str("fort", FORT).unwrap();
    load(&mut loaded, &save(&saved)).unwrap();
    assert!(loaded.construct(ids[0]).is_none());
    let turret = loaded.construct(ids[1]).unwrap();
    assert_eq!(turret.gun.barrel.handle(), barrel.handle());
    assert_eq!((turret.shots, turret.started), (0, Some((55, true))));

    saved.call(ids[1], |turret, _| turret.shots = 0).unwrap();
    let later = [&mut saved, &mut loaded].map(|world| {
        let scene = world.load_scene_str("fort", FORT).unwrap();
        (scene.construct::<Turret>("north").unwrap(), world.hash())
    });
    assert_eq!(later[0], later[1]);
}

fn piloted_world() -> World {
    let mut world = World::builder().capacity(200).build().unwrap();
    world.declare_input::<Pilot>(2).unwrap();
    world
}

/// Shares a grid, plays, despawns and steps, all as the world's own random stream says.
fn play(world: &mut World) {
    let mut rng = Rng::new(world.rng().next_u32().into());
    let layout = GridLayout::centered(fx!(4), [3, 2]).unwrap();
    let grid = Grid::from_fn(layout, |_| Current {
        flow: rng.direction(),
    });
    match rng.range(0, 4) {
        0 => world.unshare_grid::<Current>().unwrap(),
        _ => world.share_grid(grid.unwrap()).unwrap(),
    }
    let mut pilot = Pilot {
        fire: Button::default(),
    };
    pilot.fire.set(rng.chance(fx!(0.7)));
    world.send_actions(1, &pilot).unwrap();
    world.step();
    let nearest = world.nearest::<Drone>(Vec3::ZERO, fx!(100));
    if let Some(drone) = nearest.filter(|_| rng.chance(fx!(0.2))) {
        world.despawn(drone.handle).unwrap();
    }
}

fn fort_after(ticks: u64) -> World {
    let mut world = piloted_world();
    world.load_scene_str("fort", FORT).unwrap();
    (0..ticks).for_each(|_| play(&mut world));
    world
}

#[test]
fn a_load_on_any_tick_between_boundaries_continues_identically() {
    let observe = |world: &World| {
        let mut near = Vec::new();
        world.within_radius::<Drone>(Vec3::ZERO, fx!(4), &mut near);
        let sparks = world.iter::<Spark>();
        let sparks: Vec<_> = sparks
            .map(|(at, spark)| (world.parent(at), spark))
            .collect();
        (world.hash(), near, sparks)
    };
    for ticks in 0..18 {
        let mut saved = fort_after(ticks);
        let mut loaded = fort_after(11);
        load(&mut loaded, &save(&saved)).unwrap();
        for _ in 0..12 {
            assert_eq!(observe(&saved), observe(&loaded), "saved at {ticks}");
            play(&mut saved);
            play(&mut loaded);
            let fire = |world: &World| world.input::<Pilot>(1).fire;
            assert_eq!(fire(&saved), fire(&loaded));
        }
    }
}

#[test]
fn no_mutant_of_a_save_with_every_section_panics() {
    try_mutants(&fort_after(10), 2_500, |world| {
        world.declare_input::<Pilot>(2).unwrap();
        let drones: Vec<_> = world.iter::<Drone>().map(|(drone, _)| drone).collect();
        for pair in drones.windows(2) {
            let attached = world.attach(pair[0], pair[1], Transform::default());
            assert!(attached.is_err() || world.parent(pair[0]) == Some(pair[1].into()));
        }
        world.overlaps::<Drone, Drone>(&mut Vec::new()).unwrap();
        play(world);
    });
}

/// `fort.save` is this world as format 1 wrote it. It stands for players' saves: never write it again.
#[test]
fn a_save_of_the_first_format_still_loads() {
    let mut loaded = piloted_world();
    let played = fort_after(10);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/fort.save");
    loaded.load(path).unwrap();
    assert_eq!((loaded.hash(), loaded.len()), (played.hash(), played.len()));
}
