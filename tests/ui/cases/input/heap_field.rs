use tnx::prelude::*;

#[input]
struct Controls {
    chat: String,
}

fn main() {}
