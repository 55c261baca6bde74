use tnx::prelude::*;

struct Aim;

#[construct]
struct Turret {
    shots: u32,
    aim: Owned<Aim>,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
