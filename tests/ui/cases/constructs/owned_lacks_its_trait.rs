use tnx::prelude::*;

trait Aims {}

#[construct]
struct Radar;

#[construct]
struct Turret {
    shots: u32,
    #[requires(Aims)]
    aim: Owned<Radar>,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
