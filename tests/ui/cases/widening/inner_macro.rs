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
        macro_rules! bump {
            () => {
                total += 1
            };
        }
        if self.hull.hp > 0 {
            bump!();
        }
        self.hull.hp = total;
    }
}

fn main() {}
