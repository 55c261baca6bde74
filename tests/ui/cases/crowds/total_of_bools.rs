use tnx::prelude::*;

#[total]
struct Alarm {
    is_raised: bool,
}

fn main() {}
