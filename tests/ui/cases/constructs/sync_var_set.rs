use tnx::prelude::*;

#[construct]
pub struct Referee {
    score: SyncVar<u32>,
}

#[construct]
impl Referee {
    fn pre_physics(&mut self) {
        self.score.set(*self.score + 1);
    }
}

fn main() {}
