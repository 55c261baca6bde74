use tnx::prelude::*;

#[construct]
enum Turret {
    Idle,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {}
}

fn main() {}
