use tnx::prelude::*;

#[construct]
struct Duel;

fn main() {
    let _ = Travel::to::<Duel>();
}
