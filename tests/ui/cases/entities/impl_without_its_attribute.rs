use tnx::prelude::*;

#[entity]
pub struct Rock {
    transform: Transform,
}

impl Rock {
    pub fn pre_physics(&mut self) {}
}

fn main() {}
