use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
    spare: Hull,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull.hp += 1;
    }
}

fn main() {}
