use tnx::prelude::*;

mod heal {}

#[wide]
fn heal(hp: i32) -> i32 {
    hp + 1
}

fn main() {}
