use tnx::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Field)]
enum Order {
    Wait,
    Go(i32),
}

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
    order: Order,
}

#[entity]
struct Ship {
    hull: Hull,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull.hp += 1;
    }
}

fn main() {}
