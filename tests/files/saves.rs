//! A loaded world is the saved one, and goes on as that does.

use tnx::Rng;
use tnx::host::Host;
use tnx::prelude::*;

use crate::envelope::{load, save};
use crate::game::*;
use crate::scenes::CAMP;

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Life {
    age: i32,
}

#[entity]
#[derive(Default)]
pub struct Cell {
    transform: Transform,
    life: Life,
}

#[event]
struct Split {
    parent: EntityId,
}

#[event]
struct Ping;

#[entity]
impl Cell {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += tick.shared::<Weather>().wind * tick.dt();
        self.life.age += tick.random_range(0, 3);
        if self.life.age > 6 {
            self.life.age = 0;
            tick.spawn(*self);
            tick.emit(Split { parent: tick.id() });
        } else if tick.chance(fx!(0.14)) {
            tick.despawn(tick.handle());
            tick.emit(Ping);
        }
    }
}

fn movable_world(seed: u64) -> World {
    let builder = World::builder().capacity(5_000).seed(seed);
    builder.deterministic(false).build().unwrap()
}

/// Does one random thing, and notes each entity that it spawns.
fn act(world: &mut World, rng: &mut Rng, known: &mut Vec<EntityId>) {
    let pick = rng.range(0, known.len() as u32) as usize;
    let entity = known.get(pick).copied().unwrap_or_default();
    let flags = [Flags::ACTIVE, Flags::PRE_PHYSICS_SKIP, Flags::SCALAR_SKIP];
    let flag = flags[rng.range(0_u32, 3) as usize];
    // A stale handle is refused in the same way in both worlds, so errors are of no interest.
    match rng.range(0, 13) {
        0 | 1 => known.push(world.spawn(Cell::default()).unwrap().into()),
        2 => known.push(world.spawn(Spark::default()).unwrap().into()),
        3 => known.push(world.spawn_inactive(Unit::default()).unwrap().into()),
        4 | 5 => drop(world.despawn(entity)),
        6 => drop(world.set_flags(entity, flag, rng.chance(fx!(0.5)))),
        7 => {
            world.authority().unwrap().spawn(Cell::default()).unwrap();
            tnx::SyncSweep::capture(world);
            world.step();
        }
        8 => drop(world.defragment()),
        9 => {
            let wind = rng.direction();
            let leader = entity.typed();
            world.share(Weather { wind, leader }).unwrap();
        }
        _ => world.step(),
    }
}

/// A world in the middle of everything, and the entities that have been spawned into it.
pub fn busy_world(seed: u64, cells: usize) -> (World, Vec<EntityId>) {
    let mut world = movable_world(seed);
    let mut rng = Rng::new(seed);
    let scene = world.load_scene_str("camp", CAMP).unwrap();
    let mut known = scene.entities().to_vec();
    let chief = scene.entity::<Unit>("chief").unwrap();
    let glow = Glow {
        strength: 0.25,
        spark: world.spawn(Spark::default()).unwrap().into(),
    };
    world.update(chief, |unit| unit.glow = glow).unwrap();
    let cells = world.spawn_batch(vec![Cell::default(); cells]).unwrap();
    known.extend(
        cells
            .iter()
            .step_by(1 + cells.len() / 20)
            .map(|cell| EntityId::from(*cell)),
    );
    (0..60).for_each(|_| act(&mut world, &mut rng, &mut known));
    (world, known)
}

fn assert_same(a: &World, b: &World, known: &[EntityId]) {
    assert_eq!((a.hash(), a.tick(), a.len()), (b.hash(), b.tick(), b.len()));
    assert!(a.iter::<Spark>().eq(b.iter::<Spark>()));
    assert!(a.iter::<Unit>().eq(b.iter::<Unit>()));
    assert!(a.events::<Split>().eq(b.events::<Split>()));
    assert_eq!(a.events::<Ping>().count(), b.events::<Ping>().count());
    for entity in known {
        let flags = |world: &World| Some(world.flags(*entity)? & !Flags::DIRTY);
        assert_eq!(flags(a), flags(b), "{entity:?}");
    }
}

#[test]
fn a_loaded_world_continues_as_the_saved_one() {
    for seed in 0..40 {
        let (mut saved, known) = busy_world(seed, if seed % 10 == 0 { 2_100 } else { 30 });
        let (mut loaded, _) = busy_world(seed + 1_000, 10);
        let bytes = save(&saved);
        load(&mut loaded, &bytes).unwrap();
        assert_same(&saved, &loaded, &known);
        assert!(save(&loaded) == bytes, "seed {seed}");

        let mut knowns = [known.clone(), known];
        let mut rngs = [Rng::new(!seed); 2];
        for _ in 0..40 {
            act(&mut saved, &mut rngs[0], &mut knowns[0]);
            act(&mut loaded, &mut rngs[1], &mut knowns[1]);
            assert_eq!(knowns[0], knowns[1], "seed {seed}");
            assert_same(&saved, &loaded, &knowns[0]);
        }
    }
}

#[test]
fn a_load_makes_the_encoder_draw_the_saved_world_alone() {
    let (mut publisher, mut subscriber) = tnx::publish::channel();
    let mut drawn_x = |world: &mut World| {
        subscriber.request();
        assert!(world.publish(&mut publisher));
        let drawn = subscriber.receive(|frame| {
            let pages = frame.pages().filter(|page| page.first.is_some());
            let slots = pages.flat_map(|page| (0..1024).map(move |lane| (page, lane)));
            let active =
                slots.filter(|(page, lane)| page.active[lane / 64] >> (lane % 64) & 1 != 0);
            let x = active.map(|(page, lane)| {
                assert!(page.teleported[lane / 64] >> (lane % 64) & 1 != 0);
                Fixed32::from_bits(page.columns[0][lane] as i32)
            });
            x.collect::<Vec<_>>()
        });
        drawn.unwrap()
    };
    let row = |x: i32, count: u32| {
        let mut world = world();
        let text = format!(
            "[[entity]]\ntype = 'Rock'\ngrid = {{ count = {count}, origin = [{x}, 0, 0] }}"
        );
        world.load_scene_str("row", &text).unwrap();
        world.step();
        world
    };
    let mut world = row(0, 1_500);
    assert_eq!(drawn_x(&mut world).len(), 1_500);
    load(&mut world, &save(&row(70, 2))).unwrap();
    assert_eq!(drawn_x(&mut world), [fx!(70), fx!(71)]);
}

#[test]
fn a_regular_grid_takes_under_two_bytes_for_each_entity() {
    let mut world = world();
    let text = "[[entity]]\ntype = 'Unit'\ngrid.count = [70, 1, 70]";
    world.load_scene_str("army", text).unwrap();
    let bytes = save(&world).len();
    assert!(bytes < 2 * 4_900, "{bytes}");
}

#[test]
fn saving_again_replaces_the_file_and_never_writes_into_it() {
    let mut world = world();
    let folder = tempfile::tempdir().unwrap();
    let [path, old] = ["game.save", "old.save"].map(|name| folder.path().join(name));
    world.save(&path).unwrap();
    std::fs::hard_link(&path, &old).unwrap();
    world.step();
    world.save(&path).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    for (file, tick) in [(old, 0), (path, 1)] {
        world.load(file).unwrap();
        assert_eq!(world.tick(), tick);
    }
}
