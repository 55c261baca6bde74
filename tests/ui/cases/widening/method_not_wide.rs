use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
}

impl Hull {
    fn heal(&mut self) {
        self.hp += 1;
    }
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull.heal();
    }
}

fn main() {}
