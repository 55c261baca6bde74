use tnx::prelude::*;

#[wide]
fn next(hp: Option<i32>) -> Option<i32> {
    Some(hp? + 1)
}

fn main() {}
