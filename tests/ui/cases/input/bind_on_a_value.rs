use tnx::prelude::*;

#[input]
struct Controls {
    #[bind(Space)]
    fire: bool,
}

fn main() {}
