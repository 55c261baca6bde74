use tnx::prelude::*;

#[construct]
struct Duel;

impl WithTeamAssignment for Duel {}

fn main() {}
