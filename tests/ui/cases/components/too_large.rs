use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
    map: [u32; 2000],
}

fn main() {}
