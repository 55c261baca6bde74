use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull<T> {
    hp: T,
}

fn main() {}
