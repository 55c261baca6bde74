use tnx::prelude::*;

#[entity(tier = Volatile)]
struct Spark {
    transform: Transform,
}

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
    spark: Handle<Spark>,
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
