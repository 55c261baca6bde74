//! The entity types that these tests share.

use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Count {
    pub pre: i32,
    pub post: i32,
}

#[component(tier = Temporal, group = Phys)]
#[derive(Default)]
pub struct Mass(pub Fixed32);

#[component(tier = Static)]
#[derive(Default)]
pub struct Serial(pub u32);

#[component(local)]
#[derive(Default)]
pub struct Glow {
    pub frames: u32,
    pub ticks: u32,
    pub level: f32,
}

/// Render, and simulated.
#[entity]
#[derive(Default)]
pub struct Mote {
    pub transform: Transform,
    pub look: Look,
    pub count: Count,
    pub serial: Serial,
    pub glow: Glow,
}

#[entity]
impl Mote {
    fn pre_physics(&mut self) {
        self.count.pre += 1;
    }

    fn post_physics(&mut self) {
        self.count.post += self.count.pre;
    }

    fn scalar_update(&mut self, tick: &Tick) {
        self.glow.frames += 1;
        self.glow.ticks += tick.dt().ticks();
        if self.glow.level <= 1.0 {
            self.glow.level = self.glow.level * 0.5 + 1.0;
        }
    }
}

/// Dual, with no hook.
#[entity]
#[derive(Default)]
pub struct Crate {
    pub transform: Transform,
    pub look: Look,
    pub mass: Mass,
}

/// Phys.
#[entity]
#[derive(Default)]
pub struct Ghost {
    pub mass: Mass,
}

/// Logic.
#[entity]
#[derive(Default)]
pub struct Tally {
    pub count: Count,
}

/// Render, and local.
#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Spark {
    pub transform: Transform,
    pub look: Look,
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Rock {
    pub transform: Transform,
    pub look: Look,
}

pub fn world(capacity: usize) -> World {
    World::builder().capacity(capacity).build().unwrap()
}

pub fn tally(pre: i32) -> Tally {
    Tally {
        count: Count { pre, post: 0 },
    }
}
