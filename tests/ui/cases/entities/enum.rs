use tnx::prelude::*;

#[entity]
enum Ship {
    Small,
    Large,
}

fn main() {
    World::builder()
        .build()
        .unwrap()
        .spawn(Ship::Small)
        .unwrap();
}
