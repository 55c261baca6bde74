use tnx::prelude::*;

struct Plan {
    hp: i32,
}

#[wide]
impl Plan {
    fn hp(&self) -> i32 {
        self.hp
    }

    fn heal(&mut self) {
        self.hp += 1;
    }
}

fn main() {}
