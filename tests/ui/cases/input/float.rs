use tnx::prelude::*;

#[input]
struct Controls {
    throttle: f32,
}

fn main() {}
