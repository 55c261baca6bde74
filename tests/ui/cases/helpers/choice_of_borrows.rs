use tnx::prelude::*;

#[wide]
fn bump_lower(a: &mut i32, b: &mut i32) {
    let Some(lower) = Some(a) else { return };
    *lower += *b;
}

fn main() {}
