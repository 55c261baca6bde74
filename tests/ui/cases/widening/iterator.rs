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
        for step in (0..self.hull.hp).rev() {
            self.hull.hp += step;
        }
    }
}

fn main() {}
