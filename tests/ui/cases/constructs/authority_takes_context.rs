use tnx::prelude::*;

#[construct]
struct Shop {
    sold: SyncVar<u32>,
}

#[construct]
impl Shop {
    fn authority_update(&mut self, _ctx: &mut Context) {}
}

fn main() {}
