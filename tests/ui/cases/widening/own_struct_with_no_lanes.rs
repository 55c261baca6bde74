use tnx::prelude::*;

struct Plan {
    hp: i32,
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
        let plan = Plan { hp: self.hull.hp };
        self.hull.hp += plan.hp;
    }
}

fn main() {}
