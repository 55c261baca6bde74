use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
}

impl Ship {
    #[every(8)]
    fn pre_physics(&mut self) {
        self.hull.hp += 1;
    }
}

fn main() {}
