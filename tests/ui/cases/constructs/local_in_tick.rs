use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
    #[local]
    volume: u32,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.fire();
    }

    fn fire(&mut self) {
        self.shots += self.volume;
    }
}

fn main() {}
