use tnx::prelude::*;

struct Turret {
    shots: u32,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
