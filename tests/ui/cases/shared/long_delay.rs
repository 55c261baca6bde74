use tnx::prelude::*;

#[shared(delay = 100_000)]
struct Wind {
    speed: Fixed32,
}

fn main() {}
