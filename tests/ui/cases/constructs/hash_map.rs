use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
    hits: std::collections::HashMap<u32, u32>,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
