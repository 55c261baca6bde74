//! The types that the scenes and saves under test hold.

use tnx::Rng;
use tnx::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Mood {
    #[default]
    Calm,
    #[was = "Nervous"]
    Wary = 5,
    Wild = -3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub struct Ammo(pub u16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub struct Pair(pub i32, pub Fixed32);

#[component(tier = Temporal)]
pub struct Stats {
    #[was = "hp"]
    pub health: i32,
    pub level: u8,
    pub gold: u64,
    pub debt: i64,
    pub speed: Fixed32,
    pub area: Fixed64,
    pub heading: Angle,
    pub flying: bool,
    pub mood: Mood,
    pub ammo: Ammo,
    pub pairs: [Pair; 2],
    pub bonus: Option<Pair>,
    pub rng: Rng,
}

impl Default for Stats {
    fn default() -> Self {
        Self {
            health: 100,
            level: 1,
            gold: 0,
            debt: 0,
            speed: fx!(2),
            area: Fixed64::ZERO,
            heading: Angle::ZERO,
            flying: false,
            mood: Mood::Calm,
            ammo: Ammo(0),
            pairs: Default::default(),
            bonus: None,
            rng: Rng::new(1),
        }
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Ties {
    pub friend: Option<Handle<Unit>>,
    pub home: Handle<Rock>,
    pub foe: EntityId,
}

#[component(local)]
#[derive(Default)]
pub struct Glow {
    pub strength: f32,
    pub spark: EntityId,
}

#[entity]
#[derive(Default)]
pub struct Unit {
    pub transform: Transform,
    pub look: Look,
    pub stats: Stats,
    pub ties: Ties,
    pub glow: Glow,
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Rock {
    pub transform: Transform,
    pub look: Look,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Spark {
    pub transform: Transform,
    pub look: Look,
}

#[component(tier = Temporal)]
pub struct Label {
    pub code: u32,
}

/// Has no `Default` and no `Transform`, and a field with the name of a scene's own key.
#[entity]
pub struct Sign {
    pub name: Label,
}

#[shared(delay = 5)]
#[derive(Default)]
pub struct Weather {
    pub wind: Vec3,
    pub leader: Option<Handle<Unit>>,
}

pub fn world() -> World {
    World::builder().capacity(5_000).build().unwrap()
}

pub fn vec3(x: i32, y: i32, z: i32) -> Vec3 {
    let [x, y, z] = [x, y, z].map(Fixed32::from_num);
    Vec3::new(x, y, z)
}
