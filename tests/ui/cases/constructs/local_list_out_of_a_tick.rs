use tnx::prelude::*;

fn note(list: &mut Vec<u64>, tick: u64) {
    list.push(tick);
}

#[construct]
pub struct Logger {
    #[local]
    ticks: Vec<u64>,
}

#[construct]
impl Logger {
    fn pre_physics(&mut self, ctx: &mut Context) {
        note(&mut self.ticks, ctx.tick());
    }

    fn scalar_update(&mut self) {
        self.ticks.drain(..).for_each(|tick| println!("{tick}"));
    }
}

fn main() {}
