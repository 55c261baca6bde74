use tnx::prelude::*;

#[input]
struct Controls(Button);

fn main() {}
