//! What a correct scene spawns.

use tnx::Rng;
use tnx::prelude::*;

use crate::game::*;

pub const CAMP: &str = include_str!("camp.toml");

fn unit(fields: &str) -> Unit {
    units(fields)[0]
}

fn units(fields: &str) -> Vec<Unit> {
    let mut world = world();
    let text = format!("[[entity]]\ntype = 'Unit'\n{fields}");
    world.load_scene_str("test", &text).unwrap();
    world.iter().map(|(_, unit)| unit).collect()
}

fn hash_of(bytes: &[u8]) -> u64 {
    let mut world = world();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    world.load_scene(&file).unwrap();
    world.hash()
}

#[test]
fn what_a_scene_leaves_out_is_the_default() {
    assert_eq!(unit(""), Unit::default());
    let stats = unit("stats.level = 9").stats;
    assert_eq!((stats.level, stats.health), (9, 100));
}

#[test]
fn a_scene_gives_the_world_that_the_same_calls_give() {
    let mut loaded = world();
    let mut built = world();
    let text = "entity = [{ type = 'Rock' }, { type = 'Unit', active = false }, { type = 'Sign', components.name.code = 4 }]";
    loaded.load_scene_str("test", text).unwrap();
    built.spawn(Rock::default()).unwrap();
    built.spawn_inactive(Unit::default()).unwrap();
    let name = Label { code: 4 };
    built.spawn(Sign { name }).unwrap();
    assert_eq!(loaded.hash(), built.hash());
}

#[test]
fn every_kind_of_field_can_be_typed() {
    let unit = unit(
        "glow.strength = 0.1
        look = { color = '#10203040', scale = { y = 2 }, mesh = 'plane' }
        [entity.stats]
        hp = -5
        level = 0xff
        gold = 18446744073709551615
        debt = -9.007199254740993e15
        speed = 1_000.5
        area = 3e9
        heading = 450
        flying = true
        mood = 'nervous'
        ammo = 12.0
        pairs = [[1, 2.5], { 1 = -1 }]
        bonus = [7, 8]
        rng = 99",
    );
    let expected = Stats {
        health: -5,
        level: 255,
        gold: u64::MAX,
        debt: -9_007_199_254_740_993,
        speed: fx!(1000.5),
        area: Fixed64::from_num(3_000_000_000_i64),
        heading: Angle::QUARTER_TURN,
        flying: true,
        mood: Mood::Wary,
        ammo: Ammo(12),
        pairs: [Pair(1, fx!(2.5)), Pair(0, fx!(-1))],
        bonus: Some(Pair(7, fx!(8))),
        rng: Rng::new(99),
    };
    assert_eq!(unit.stats, expected);
    assert_eq!(unit.glow.strength, 0.1);
    let look = Look {
        mesh: Mesh::Plane,
        scale: vec3(1, 2, 1),
        color: Color::rgba(0x10, 0x20, 0x30, 0x40),
    };
    assert_eq!(unit.look, look);
}

#[test]
fn a_decimal_is_read_past_the_precision_of_a_float() {
    // Half a step rounds to even, and anything more rounds up. An `f64` cannot tell them apart.
    let speed = |text| unit(&format!("stats.speed = {text}")).stats.speed;
    assert_eq!(speed("0.000030517578125"), Fixed32::ZERO);
    assert_eq!(speed("0.0000305175781250000000000000001"), Fixed32::DELTA);
}

#[test]
fn rotations_roll_then_pitch_then_yaw() {
    let rotation = |text| {
        let unit = unit(&format!("transform.rotation = {text}"));
        unit.transform.rotation
    };
    assert_eq!(rotation("{ y = 90 }") * Vec3::Z, Vec3::X);
    assert_eq!(rotation("{ x = 90, y = 90 }") * Vec3::Y, Vec3::X);
    assert_eq!(rotation("[90, 0, 90]") * Vec3::X, Vec3::Z);
    let third = rotation("{ axis = [1, 1, 1], degrees = 120 }");
    assert_eq!(third * Vec3::X, Vec3::Y);
    assert_eq!(rotation("[0, 0.707, 0, 0.707]") * Vec3::Z, Vec3::X);
}

#[test]
fn prefabs_extend_prefabs_and_entities_override_them() {
    let mut world = world();
    let scene = world.load_scene_str("camp", CAMP).unwrap();
    let chief = world.get(scene.entity::<Unit>("chief").unwrap()).unwrap();
    assert_eq!((chief.stats.health, chief.stats.level), (40, 3));
    assert_eq!(chief.look.color, Color::hex(0xff8000));
    // Overrides of a random range and of a reference.
    assert_eq!((chief.stats.speed, chief.ties.friend), (fx!(0.1), None));
}

#[test]
fn references_point_forward_backward_and_into_grids() {
    let mut world = world();
    let scene = world.load_scene_str("camp", CAMP).unwrap();
    let chief = scene.entity::<Unit>("Chief").unwrap();
    let guards = scene.grid::<Unit>("guards").unwrap();
    assert_eq!((guards.len(), scene.entities().len()), (4, 6));
    for guard in &guards {
        assert_eq!(world.get(*guard).unwrap().ties.friend, Some(chief));
    }
    let ties = world.get(chief).unwrap().ties;
    assert_eq!(ties.home, scene.entity("hut").unwrap());
    assert_eq!(ties.foe, guards[3]);
    let weather = world.shared::<Weather>();
    assert_eq!((weather.leader, weather.wind.z), (Some(chief), fx!(-2.5)));

    world.step();
    assert!(!world.flags(chief).unwrap().contains(Flags::ACTIVE));
    assert!(world.flags(guards[0]).unwrap().contains(Flags::ACTIVE));
}

#[test]
fn a_scene_loaded_twice_links_each_copy_to_itself() {
    let mut world = world();
    let scenes = [(); 2].map(|()| world.load_scene_str("camp", CAMP).unwrap());
    for scene in scenes {
        let chief = world.get(scene.entity::<Unit>("chief").unwrap()).unwrap();
        assert_eq!(chief.ties.home, scene.entity("hut").unwrap());
    }
    assert_eq!(world.count::<Rock>(), 2);
}

#[test]
fn a_grid_runs_along_x_then_y_then_z_from_its_origin() {
    let units = units(
        "transform.position.y = 100
        grid = { count = [2, 3, 2], spacing = [1, 2, -3], origin = [5, 0, 0] }",
    );
    let position = |at: usize| units[at].transform.position;
    assert_eq!(units.len(), 12);
    assert_eq!(
        [0, 1, 2, 11].map(position),
        [
            vec3(5, 100, 0),
            vec3(6, 100, 0),
            vec3(5, 102, 0),
            vec3(6, 104, -3)
        ]
    );
}

#[test]
fn rounding_does_not_add_up_along_a_row() {
    let units = units("grid = { count = 1001, spacing = 0.1, center = 0 }");
    let ends = [0, 500, 1000].map(|at| units[at].transform.position.x);
    assert_eq!(ends, [fx!(-50), fx!(0), fx!(50)]);
}

#[test]
fn a_gradient_passes_through_its_stops() {
    let units = units(
        "grid.count = [2, 1, 5]
        stats.health = { gradient = [0, 100, -100], along = 'z' }
        stats.level = { gradient = [1, 10] }
        look.color = { gradient = ['#000', '#ff0080'], along = 'x' }
        transform.rotation.y = { gradient = [0, 90], along = 'x' }",
    );
    let health = [0, 3, 4, 7, 9].map(|at| units[at].stats.health);
    assert_eq!(health, [0, 50, 100, 0, -100]);
    assert!(units.iter().map(|unit| unit.stats.level).eq(1..=10));
    assert_eq!(units[2].look.color, Color::BLACK);
    assert_eq!(units[3].look.color, Color::hex(0xff0080));
    assert_eq!(units[3].transform.rotation * Vec3::Z, Vec3::X);
}

#[test]
fn a_random_range_covers_both_ends_evenly() {
    let units = units(
        "grid.count = 3000
        stats.level = { random = [1, 6] }
        stats.health = { random = [1, 6] }
        stats.gold = { random = [0, 18446744073709551615] }
        look.scale = { random = [1, 2] }",
    );
    let count = |test: &dyn Fn(&Unit) -> bool| units.iter().filter(|unit| test(unit)).count();
    let faces = [1, 2, 3, 4, 5, 6].map(|face| count(&|unit| unit.stats.level == face));
    assert!(faces.iter().all(|n| (420..580).contains(n)), "{faces:?}");
    assert_eq!(faces.iter().sum::<usize>(), 3000);
    assert!(count(&|unit| i32::from(unit.stats.level) == unit.stats.health) < 580);
    assert!((1350..1650).contains(&count(&|unit| unit.stats.gold > u64::MAX / 2)));
    assert_eq!(count(&|unit| unit.look.scale.x == unit.look.scale.z), 3000);
}

#[test]
fn draws_follow_the_seed_and_nothing_local() {
    let speeds = |world_seed, before: &str| {
        let mut world = World::builder().seed(world_seed).build().unwrap();
        let text = format!(
            "{before}\n[[entity]]\ntype = 'Unit'\ngrid.count = 8\nstats.speed.random = [0, 9]"
        );
        world.load_scene_str("test", &text).unwrap();
        let speeds = world.iter::<Unit>().map(|(_, unit)| unit.stats.speed);
        speeds.collect::<Vec<_>>()
    };
    assert_ne!(speeds(1, ""), speeds(2, ""));
    assert_eq!(speeds(1, ""), speeds(2, "seed = 1"));
    assert_eq!(speeds(1, ""), speeds(1, "[[entity]]\ntype = 'Spark'"));
}

#[test]
fn files_as_people_save_them_give_the_same_world() {
    let expected = hash_of(CAMP.as_bytes());
    let shouted = CAMP.to_uppercase();
    let texts = [
        format!("\u{feff}{CAMP}"),
        CAMP.replace('\n', "\r\n"),
        CAMP.replace('\n', "\r"),
        CAMP.replace(".0", ""),
        CAMP.replace("12000", "1.2e4"),
        CAMP.replace(" = ", "\u{a0}=\u{a0}"),
        CAMP.replace("= 3.0", "= '3.0'").replace("true", "'True'"),
        CAMP.replacen("[[entity]]", "[[Entity]]", 1),
        CAMP.replacen("stats.gold", "Stats.Gold", 1),
        shouted.replace("TRUE", "true").replace("FALSE", "false"),
    ];
    for text in texts {
        assert_eq!(hash_of(text.as_bytes()), expected, "{text}");
    }
    let utf16 = format!("\u{feff}{CAMP}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(hash_of(&utf16), expected);
    let latin1 = [b"# caf\xe9\n", CAMP.as_bytes()].concat();
    assert_eq!(hash_of(&latin1), expected);
}
