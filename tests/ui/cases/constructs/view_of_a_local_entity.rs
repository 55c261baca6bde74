use tnx::prelude::*;

#[entity(tier = Volatile)]
struct Spark {
    transform: Transform,
}

#[construct]
struct Turret {
    shots: u32,
    spark: View<Spark>,
}

#[construct]
impl Turret {
    fn pre_physics(&mut self) {
        self.shots += 1;
    }
}

fn main() {}
