use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
}

trait Moves {
    fn pre_physics(&mut self);
}

#[entity]
impl Moves for Ship {
    fn pre_physics(&mut self) {}
}

fn main() {}
