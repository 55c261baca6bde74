use tnx::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Armour {
    plates: i32,
}

#[component(tier = Temporal)]
struct Hull {
    hp: i32,
    armour: Armour,
}

#[entity]
struct Ship {
    hull: Hull,
}

#[entity]
impl Ship {
    fn pre_physics(&mut self) {
        self.hull.hp += self.hull.armour.plates;
    }
}

fn main() {
    let hull = Hull {
        hp: 1,
        armour: Armour { plates: 2 },
    };
    World::builder()
        .build()
        .unwrap()
        .spawn(Ship { hull })
        .unwrap();
}
