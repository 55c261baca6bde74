use tnx::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Field)]
struct Glow(f32);

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
    glow: Glow,
}

#[entity]
struct Ship {
    hull: Hull,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull.hp += 1;
    }
}

fn main() {}
