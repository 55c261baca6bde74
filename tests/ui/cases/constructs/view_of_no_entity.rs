use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[construct]
struct Turret {
    shots: u32,
    base: View<Hull>,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
