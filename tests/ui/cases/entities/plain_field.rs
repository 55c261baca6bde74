use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
    speed: Fixed32,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.speed += fx!(1);
    }
}

fn main() {}
