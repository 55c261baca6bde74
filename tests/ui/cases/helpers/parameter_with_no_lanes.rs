use tnx::prelude::*;

#[wide]
fn score(name: &str, hp: i32) -> i32 {
    hp + name.len() as i32
}

fn main() {}
