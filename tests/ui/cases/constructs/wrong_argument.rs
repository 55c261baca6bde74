use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self, _tick: &Tick) {
        self.shots += 1;
    }
}

fn main() {}
