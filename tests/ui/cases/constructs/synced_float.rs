use tnx::prelude::*;

#[construct]
struct Shop {
    price: SyncVar<f32>,
}

fn main() {}
