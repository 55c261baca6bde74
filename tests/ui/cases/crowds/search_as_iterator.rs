use tnx::prelude::*;

#[entity]
struct Ant {
    transform: Transform,
    hitbox: Hitbox,
}

#[entity]
impl Ant {
    fn pre_physics(&mut self, tick: &Tick) {
        let others = tick.neighbours::<Ant>(self.transform.position, fx!(1));
        self.hitbox.radius = fx!(1) * others.count() as i32;
    }
}

fn main() {}
