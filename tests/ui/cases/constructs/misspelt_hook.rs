use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
}

#[construct]
impl Turret {
    fn post_initialise(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
