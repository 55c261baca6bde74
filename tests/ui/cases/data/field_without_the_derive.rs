use tnx::prelude::*;

struct Step;

#[derive(Data)]
enum Plan {
    Wait,
    Go(Vec<Step>),
}

#[construct]
struct Turret {
    shots: u32,
    plan: Plan,
}

fn main() {}
