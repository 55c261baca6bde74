use tnx::prelude::*;

#[construct]
struct Shop {
    prices: Vec<SyncVar<u32>>,
}

fn main() {}
