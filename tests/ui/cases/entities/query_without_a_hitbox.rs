use tnx::prelude::*;

#[entity]
pub struct Rock {
    transform: Transform,
}

pub fn is_near(ctx: &Context) -> bool {
    ctx.nearest::<Rock>(Vec3::ZERO, fx!(5)).is_some()
}

fn main() {}
