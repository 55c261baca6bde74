use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
    brain: Box<dyn Fn() + Send>,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
