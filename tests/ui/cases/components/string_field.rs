use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Hull {
    hp: i32,
    name: String,
}

#[entity]
struct Ship {
    hull: Hull,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull.hp += self.hull.name.len() as i32;
    }
}

fn main() {
    let _ = Hull {
        hp: 1,
        name: String::new(),
    };
}
