use tnx::prelude::*;

#[entity]
pub struct Rock {
    transform: Transform,
}

#[entity]
impl Rock {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.rotation *= Quat::from_rotation_y(Angle::QUARTER_TURN * tick.dt());
    }
}

fn main() {}
