use tnx::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Field)]
struct Wind(i32);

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
    fn pre_physics(&mut self, tick: &Tick) {
        self.hull.hp += tick.shared::<Wind>().0;
    }
}

fn main() {}
