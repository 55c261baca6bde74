use tnx::prelude::*;

#[input]
struct Controls {
    #[bind("Space")]
    fire: Button,
}

fn main() {}
