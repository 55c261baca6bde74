//! A lane that is masked off can neither panic, write, emit nor draw; one that runs can.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tnx::prelude::*;

use crate::oracle::agrees;
use crate::state::State;

const DIVISORS: [i32; 2] = [3, 4];

agrees!(guarded_division_and_indexing_do_not_panic: Guarded {
    fn pre_physics(&mut self, tick: &Tick) {
        if self.s.b != 0 && self.s.a / self.s.b > 1 {
            self.s.a %= self.s.b;
        }
        if self.s.b < 0 || self.s.b > 3 || self.s.list[self.s.b as usize] > 0 {
            self.s.a += 1;
        }
        if self.s.a > 1000 {
            self.s.a = DIVISORS[tick.number() as usize + 2];
            unreachable!("{} is too large", self.s.a);
        }
        if self.s.b == 0 {
            return;
        }
        assert_ne!(self.s.b, 0);
        self.s.long = 1000 / i64::from(self.s.b);
    }
});

agrees!(only_running_lanes_advance_their_random_streams: Draws {
    fn pre_physics(&mut self, tick: &Tick) {
        if self.s.flag {
            self.s.x = tick.random();
            self.s.a = self.s.rng.range(0, 9);
        }
        self.s.flag = self.s.a > 4 || tick.chance(fx!(0.3));
        self.s.bits = tick.random_u32();
        self.s.v = tick.random_direction();
    }
});

#[entity]
struct Strict {
    s: State,
}

#[entity]
impl Strict {
    fn pre_physics(&mut self) {
        let share = 100 / self.s.b;
        assert!(share < 50, "{share} is too much for {}", self.s.a);
    }
}

fn panic_of(simd: Simd, b: i32) -> Option<String> {
    let mut world = World::builder().simd(simd).build().unwrap();
    let states = (0..20).map(|a| State {
        a,
        b: if a == 11 { b } else { 10 },
        ..State::default()
    });
    world.spawn_batch(states.map(|s| Strict { s })).unwrap();
    let panic = catch_unwind(AssertUnwindSafe(|| world.step())).err()?;
    let text = panic.downcast_ref::<&str>().map(ToString::to_string);
    text.or_else(|| panic.downcast_ref::<String>().cloned())
}

#[test]
fn a_running_lane_panics_with_its_own_values_and_empty_slots_never_do() {
    for simd in Simd::supported() {
        assert_eq!(panic_of(simd, 10), None);
        assert_eq!(panic_of(simd, 1).unwrap(), "100 is too much for 11");
        assert!(panic_of(simd, 0).unwrap().contains("zero"));
    }
}
