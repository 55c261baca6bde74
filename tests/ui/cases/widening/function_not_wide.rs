use tnx::prelude::*;

fn heal(hp: i32) -> i32 {
    hp + 1
}

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull.hp = heal(self.hull.hp);
    }
}

fn main() {}
