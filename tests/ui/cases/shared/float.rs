use tnx::prelude::*;

#[shared]
struct Wind {
    speed: f32,
}

fn main() {}
