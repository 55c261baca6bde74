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
        let mut total = 0;
        total += self.hull.hp;
        if total {
            self.hull.hp = 0;
        }
    }
}

fn main() {}
