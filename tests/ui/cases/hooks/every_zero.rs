use tnx::prelude::*;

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
    #[every(0)]
    fn pre_physics(&mut self) {
        self.hull.hp += 1;
    }
}

fn main() {}
