use tnx::prelude::*;

#[construct]
struct Duel;

impl GameMode for Duel {}

impl WithRespawn for Duel {}

fn main() {}
