use tnx::prelude::*;

#[entity]
struct Ant {
    transform: Transform,
    hitbox: Hitbox,
}

#[total]
struct Ants(i32);

#[entity]
impl Ant {
    #[total]
    fn count(&self, _: &Tick) -> Ants {
        Ants(1)
    }
}

fn main() {}
