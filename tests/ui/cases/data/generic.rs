use tnx::prelude::*;

#[derive(Data)]
struct Plan<T>(T);

#[construct]
struct Turret {
    shots: u32,
    plan: Plan<u32>,
}

fn main() {}
