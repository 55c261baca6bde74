use tnx::prelude::*;

fn heal(hull: Hull) -> Hull {
    hull
}

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        let healed = heal(self.hull);
        self.hull.hp = healed.hp.abs();
    }
}

fn main() {}
