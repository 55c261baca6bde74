use tnx::prelude::*;

#[component(tier = Volatile)]
struct Hull {
    glow: f32,
}

#[entity]
struct Ship {
    transform: Transform,
    hull: Hull,
}

fn main() {}
