use tnx::prelude::*;

#[construct]
pub struct Referee;

impl Referee {
    pub fn physics_step(&mut self) {}
}

fn main() {}
