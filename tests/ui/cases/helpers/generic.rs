use tnx::prelude::*;

#[wide]
fn same<T>(value: T) -> T {
    value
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
        self.hull.hp = same(self.hull.hp);
    }
}

fn main() {}
