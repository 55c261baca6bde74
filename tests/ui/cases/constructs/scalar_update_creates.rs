use tnx::prelude::*;

#[construct]
struct Turret {
    shots: u32,
}

#[construct]
impl Turret {
    fn scalar_update(&mut self, ctx: &mut Context) {
        let _ = ctx.create(Turret { shots: 0 });
    }
}

fn main() {}
