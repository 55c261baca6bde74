use tnx::prelude::*;

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
}

#[entity]
struct Ship {
    hull: Hull,
}

impl Hull {
    fn new(hp: i32) -> Self {
        Self { hp }
    }
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull = Hull::new(self.hull.hp);
    }
}

fn main() {}
