use tnx::prelude::*;

struct Plan;

#[construct]
struct Turret {
    shots: u32,
    plan: Plan,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
