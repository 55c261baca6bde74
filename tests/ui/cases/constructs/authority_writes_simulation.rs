use tnx::prelude::*;

#[construct]
struct Shop {
    sold: u32,
}

#[construct]
impl Shop {
    fn authority_update(&mut self) {
        self.sold += 1;
    }
}

fn main() {}
