use tnx::prelude::*;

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
        let hit = std::cell::Cell::new(0);
        if self.hull.hp > 0 {
            hit.set(1);
        }
        self.hull.hp = hit.get();
    }
}

fn main() {}
