//! Spawns, despawns and events come in one order at every width and thread count.

use tnx::prelude::*;

use crate::oracle::{agrees, compare};
use crate::state::State;

#[event]
struct Split {
    parent: Handle<Cells>,
    any: EntityId,
    size: i32,
}

#[shared]
struct Climate {
    thresholds: [i32; 2],
}

agrees!(commands_agree: Cells {
    fn pre_physics(&mut self, tick: &Tick) {
        self.s.a += 4;
        for threshold in tick.shared::<Climate>().thresholds {
            if self.s.a > threshold + 15 {
                self.s.a -= 12;
                tick.spawn(Self { s: State { a: self.s.b, x: tick.random(), ..self.s } });
                tick.emit(Split { parent: tick.handle(), any: tick.id(), size: self.s.a });
            }
        }
        if self.s.b == 4 {
            tick.spawn_inactive(*self);
        }
    }

    fn post_physics(&self, tick: &Tick) {
        if self.s.a < -10 {
            tick.despawn(tick.handle());
        }
    }
});

#[test]
fn commands_agree_across_threads() {
    compare(|s| Cells { s }, 9_500, 5, 2);
}
