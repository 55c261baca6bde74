use tnx::prelude::*;

#[event]
struct Hit {
    force: f32,
}

fn main() {}
