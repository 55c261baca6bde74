use tnx::prelude::*;

struct Sound;

#[construct]
struct Turret {
    shots: u32,
    #[local]
    sound: Sound,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
