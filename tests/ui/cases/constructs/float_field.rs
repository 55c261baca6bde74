use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
    heat: f32,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
