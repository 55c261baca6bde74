use tnx::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Field)]
struct Hit(i32);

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
        tick.emit(Hit(self.hull.hp));
    }
}

fn main() {}
