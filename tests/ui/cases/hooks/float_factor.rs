use tnx::prelude::*;

#[entity]
pub struct Rock {
    transform: Transform,
}

#[entity]
impl Rock {
    fn pre_physics(&mut self) {
        self.transform.position.x = self.transform.position.y * 0.5;
    }
}

fn main() {}
