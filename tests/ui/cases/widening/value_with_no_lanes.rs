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
        let name = if self.hull.hp > 0 { "afloat" } else { "sunk" };
        let _ = name;
    }
}

fn main() {}
