use tnx::prelude::*;

#[entity]
struct Ant {
    transform: Transform,
    hitbox: Hitbox,
}

fn is_alone(tick: &Tick) -> bool {
    tick.nearest::<Ant>(Vec3::ZERO, fx!(1)).is_none()
}

#[entity]
impl Ant {
    #[scalar]
    fn pre_physics(&mut self, tick: &Tick) {
        assert!(is_alone(tick));
    }
}

fn main() {}
