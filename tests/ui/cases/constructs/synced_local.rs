use tnx::prelude::*;

#[construct]
struct Shop {
    #[local]
    sold: SyncVar<u32>,
}

fn main() {}
