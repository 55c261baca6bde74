use tnx::prelude::*;

#[entity]
struct Ant {
    transform: Transform,
    hitbox: Hitbox,
}

#[effect]
struct Sting;

#[entity]
impl Ant {
    fn pre_physics(&mut self, tick: &Tick) {
        tick.send(tick.handle(), Sting);
    }
}

fn main() {}
