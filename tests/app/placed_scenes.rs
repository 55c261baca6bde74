//! A scene placed in another.

use std::fs;

use tempfile::TempDir;
use tnx::Scene;
use tnx::host::Reload;
use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Duty {
    rank: u32,
    watches: Option<Handle<Sentry>>,
}

#[entity]
#[derive(Default)]
struct Sentry {
    transform: Transform,
    duty: Duty,
}

#[shared]
#[derive(Default)]
struct Alarm {
    range: u32,
    delay: u32,
}

const TOWER: &str = r#"
[prefab.guard]
type = "Sentry"
duty = { rank = 1, watches = "door" }

[[entity]]
name = "door"
type = "Sentry"
transform.position.x = 2

[[entity]]
name = "guard"
prefab = "guard"
parent = "door"
transform.position.y = 3

[shared.Alarm]
range = 5
delay = 5
"#;

const FORT: &str = r#"
[[scene]]
name = "north"
file = "../parts/tower.toml"
transform = { position = [0, 0, -10], rotation.y = 90 }
override.guard.duty.rank = 2
override.door.duty.rank = 2
"#;

fn folder(level: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("parts/tower.toml", TOWER),
        ("forts/fort.toml", FORT),
        ("level.toml", level),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn load(folder: &TempDir) -> tnx::Result<(World, Scene)> {
    let mut world = World::builder().capacity(32).build()?;
    world.keep_scenes(false);
    let scene = world.load_scene(folder.path().join("level.toml"))?;
    Ok((world, scene))
}

#[test]
fn places_names_and_overrides_carry_through_every_level() {
    let folder = folder(
        r#"
        [[entity]]
        name = "captain"
        prefab = "guard"

        [[scene]]
        file = 'parts\tower.toml'

        [[scene]]
        name = "east"
        file = "forts/fort.toml"
        transform.position.x = 100
        override."North.Guard".duty = { rank = 3, watches = "captain" }

        [shared.Alarm]
        delay = 9
        "#,
    );
    let (world, scene) = load(&folder).unwrap();
    let handle = |name| scene.entity::<Sentry>(name).unwrap();
    for (name, [x, y, z], rank, watches) in [
        ("captain", [0, 0, 0], 1, Some("door")),
        ("guard", [2, 3, 0], 1, Some("door")),
        ("east.north.door", [100, 0, -12], 2, None),
        ("east.north.guard", [100, 3, -12], 3, Some("captain")),
    ] {
        let Sentry { transform, duty } = world.get(handle(name)).unwrap();
        let place = Vec3::X * x + Vec3::Y * y + Vec3::Z * z;
        assert!(
            transform.position.distance(place) < fx!(0.001),
            "{name}: {transform:?}"
        );
        assert_eq!(
            (duty.rank, duty.watches),
            (rank, watches.map(handle)),
            "{name}"
        );
    }
    assert_eq!(world.shared::<Alarm>(), Alarm { range: 5, delay: 9 });
}

#[test]
fn an_edit_of_a_placed_file_is_reloaded_wherever_it_stands() {
    let folder =
        folder("[[scene]]\nfile = 'forts/fort.toml'\n[[scene]]\nfile = 'parts/tower.toml'");
    let (mut world, scene) = load(&folder).unwrap();
    let tower = folder.path().join("parts").join("tower.toml");
    assert!(world.scene_files().contains(&tower));
    assert_eq!(world.has_scene_changed(&tower).unwrap(), Some(false));
    fs::write(&tower, TOWER.replace("rank = 1", "rank = 7")).unwrap();
    world.reload_scene(&tower).unwrap();
    let rank = |name| {
        world
            .get(scene.entity::<Sentry>(name).unwrap())
            .unwrap()
            .duty
            .rank
    };
    assert_eq!([rank("guard"), rank("north.guard")], [7, 2]);
}

#[test]
fn an_embedded_text_stands_for_a_file_only_while_that_is_missing() {
    let folder = folder("[[scene]]\nfile = 'hut.toml'");
    let hut = folder.path().join("hut.toml");
    Scene::embed(&hut, "[[entity]]\ntype = 'Sentry'");
    assert_eq!(load(&folder).unwrap().0.len(), 1);
    fs::write(hut, TOWER).unwrap();
    assert_eq!(load(&folder).unwrap().0.len(), 2);
}

#[test]
fn a_mistake_names_its_own_file_and_line() {
    let tower = "[[scene]]\nfile = 'parts/tower.toml'\n";
    for (level, cause) in [
        (
            "[[scene]]\nfile = 'level.toml'".to_owned(),
            "level.toml:1: a scene cannot be placed in itself",
        ),
        (
            "[[scene]]\nfile = 'gone.toml'".to_owned(),
            "cannot read the scene",
        ),
        (
            "[[scene]]\nfile = '/tower.toml'".to_owned(),
            "level.toml:2: `file` needs a path from this scene's folder",
        ),
        ("[[scene]]\nfile = '../key'".to_owned(), "to a `.toml` file"),
        (
            "[[scene]]\nname = 'a'".to_owned(),
            "level.toml:1: this needs the `file`",
        ),
        (tower.repeat(2), "tower.toml:7: `door` cannot be a name"),
        (
            format!("{tower}override.gard.active = false"),
            "level.toml:3: the placed scene has no entity named `gard`: did you mean `guard`?",
        ),
        (
            format!("{tower}override.door.duty.rnk = 1"),
            "level.toml:3: `Duty` has no field `rnk`",
        ),
        (
            format!("{tower}transform.position.x = 131071"),
            "tower.toml:6: where its scene is placed",
        ),
        (
            format!("{tower}transform.position.x = {{ random = [1, 2] }}"),
            "cannot vary",
        ),
    ] {
        let error = load(&folder(&level)).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn scenes_that_multiply_each_other_are_refused() {
    let folder = folder("[[scene]]\nfile = '0.toml'");
    for (copies, cause) in [(1, "at most 16 deep"), (8, "placed too often")] {
        let last = if copies == 1 { 20 } else { 12 };
        for depth in 0..=last {
            let next = format!("[[scene]]\nfile = '{}.toml'\n", depth + 1);
            fs::write(
                folder.path().join(format!("{depth}.toml")),
                next.repeat(if depth == last { 0 } else { copies }),
            )
            .unwrap();
        }
        let error = load(&folder).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
