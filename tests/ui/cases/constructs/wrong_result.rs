use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) -> u32 {
        self.shots
    }
}

fn main() {}
