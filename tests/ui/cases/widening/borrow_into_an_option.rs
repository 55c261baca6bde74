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
        let mut best = Some(self.hull.hp);
        if let Some(hp) = &mut best {
            *hp += 1;
        }
    }
}

fn main() {}
