//! A small game's types, and an editor on a scene in a folder of its own.

use std::path::PathBuf;

use tempfile::TempDir;
use tnx::reflect::{Mirror, Shape};
use tnx::{
    Angle, ArrayString, ArrayVec, Field, Fixed32, Fixed64, Handle, Look, Transform, TurnRate,
    Unit32, Vec3, View, World, component, construct, entity, shared,
};
use tnx_editor::{Change, Editor, ItemId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Mood {
    #[default]
    Calm,
    Deer,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Hunt {
    pub prey: Option<Handle<Animal>>,
    #[was = "hp"]
    pub health: u32,
    pub mood: Mood,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Kinds {
    pub flag: bool,
    pub small: i8,
    pub large: u64,
    pub length: Fixed32,
    pub area: Fixed64,
    pub share: Unit32,
    pub angle: Angle,
    pub rate: TurnRate,
    pub maybe: Option<Vec3>,
    pub pair: [u16; 2],
    pub list: ArrayVec<i32, 3>,
    pub words: ArrayString<12>,
}

#[entity]
#[derive(Default)]
pub struct Animal {
    pub transform: Transform,
    pub look: Look,
    pub hunt: Hunt,
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Prop {
    pub transform: Transform,
    pub look: Look,
}

#[entity]
#[derive(Default)]
pub struct Sampler {
    pub name: Kinds,
    pub hunt: Option<Hunt>,
}

#[shared]
#[derive(Default)]
pub struct Weather {
    pub wind: Vec3,
}

#[construct]
pub struct Kennel {
    pub dog: View<Animal>,
}

pub const SCENE: &str = r##"# The wood.
seed = 7

[prefab.tree]
type = "Prop"
look.scale = { random = [1, 3] }   # no two alike

[[entity]]
name = "wood"
prefab = "tree"
grid = { count = [3, 1, 2], spacing = 4, center = [0, 0, 0] }

# The hunters.
[[entity]]
Name = "wolf"
look.color = "#808080"
type = "Animal"
transform = { position = [0.0, 0.50, -8], rotation = { y = 90 } }
hunt.prey = "deer"
look.mesh = "Sphere"

[[entity]]
name = "deer"
type = "Animal"
  [entity.hunt]
  hp = 3
  mood = "Deer"

[[entity]]
name = "cub"
type = "Animal"
parent = "wolf"
transform.position.x = 1

[[entity]]
prefab = "tree"

[[scene]]
name = "camp"
file = "camp.toml"
transform.position = [20, 0, 0]

[[construct]]
type = "Kennel"
name = "kennel"

# The end."##;

pub const CAMP: &str = r#"
[[entity]]
name = "tent"
type = "Animal"
transform.position.x = 2
look.scale = { random = [1, 2] }

[[entity]]
type = "Animal"
parent = "tent"
transform.position.y = 1
"#;

pub struct Rig {
    pub editor: Editor,
    pub world: World,
    pub path: PathBuf,
    pub folder: TempDir,
}

pub fn world() -> World {
    World::builder().capacity(256).threads(1).build().unwrap()
}

/// Each entity's type, whether it is Active, and its words but for handles.
pub fn contents(world: &mut World) -> Vec<(&'static str, bool, Vec<u32>)> {
    let mut mirror = Mirror(world);
    mirror.settle();
    let mut all = Vec::new();
    for entity in (0..mirror.entity_types().len()).flat_map(|kind| mirror.entities(kind, 0)) {
        let (info, mut words) = mirror.entity(entity).unwrap();
        if info.name == "Animal" {
            let Shape::Struct(shape) = info.shape else {
                panic!()
            };
            let prey = info.words - shape.members[2].shape.words();
            words[prey + 1..prey + 3].fill(0);
        }
        all.push((
            info.name,
            mirror.0.flags(entity).unwrap().contains(tnx::Flags::ACTIVE),
            words,
        ));
    }
    all.sort();
    all
}

impl Rig {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("level.toml"), bytes).unwrap();
        std::fs::write(folder.path().join("camp.toml"), CAMP).unwrap();
        Self::open(folder)
    }

    pub fn open(folder: TempDir) -> Self {
        let path = folder.path().join("level.toml");
        let mut world = world();
        let editor = Editor::open(&path, &mut world).unwrap();
        Self {
            editor,
            world,
            path,
            folder,
        }
    }

    pub fn item(&self, label: &str) -> ItemId {
        let mut items = self.editor.items();
        items
            .find(|item| self.editor.label(*item).split(' ').next() == Some(label))
            .unwrap()
    }

    pub fn drag(&mut self, items: &[ItemId], change: Change) -> tnx_editor::Result {
        let Some(gesture) = self.editor.grab(&self.world, items) else {
            return Ok(());
        };
        self.editor.preview(&mut self.world, &gesture, change);
        self.editor.release(&mut self.world, &gesture, change)
    }

    /// The world that a game makes of the scene.
    pub fn loaded(&self) -> World {
        let mut world = world();
        let text = self.editor.text();
        let loaded = world.load_scene_str(self.path.to_str().unwrap(), &text);
        loaded.unwrap_or_else(|error| panic!("{error} in\n{text}"));
        world
    }

    /// The lines of `before` that the scene has lost, and those that it has gained.
    pub fn diff(&self, before: &str) -> String {
        let after = self.editor.text();
        let only = |sign, own: &str, other: &str| {
            let mut others = Vec::from_iter(other.lines());
            let is_new = |line: &&str| {
                others
                    .iter()
                    .position(|it| it == line)
                    .map(|at| others.remove(at))
                    .is_none()
            };
            String::from_iter(
                own.lines()
                    .filter(is_new)
                    .map(|line| format!("{sign}{line}\n")),
            )
        };
        only('-', before, &after) + &only('+', &after, before)
    }
}
