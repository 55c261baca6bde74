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
    #[every(8)]
    fn scalar_update(&mut self) {}
}

fn main() {}
