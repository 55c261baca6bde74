use tnx::prelude::*;

#[entity]
struct Ghost {
    transform: Transform,
    look: Option<Look>,
}

fn main() {}
