use tnx::prelude::*;

#[wide]
struct Plan;

fn main() {
    let _ = Plan;
}
