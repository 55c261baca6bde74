use tnx::prelude::*;

#[input]
struct Controls {
    #[bind(Spce)]
    fire: Button,
}

fn main() {}
