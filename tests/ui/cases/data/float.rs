use tnx::prelude::*;

#[derive(Data)]
struct Plan {
    range: f32,
}

#[construct]
struct Turret {
    shots: u32,
    plan: Plan,
}

fn main() {}
