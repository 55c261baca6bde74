//! Writes through `&mut` reach what was borrowed.

use tnx::Rng;
use tnx::prelude::*;

use crate::oracle::agrees;
use crate::state::{Mood, Pair, State};

#[wide]
#[allow(clippy::into_iter_on_ref, reason = "this spelling is under test")]
fn count(Pair(count, _): &mut Pair, list: &mut [i32; 4]) {
    *count += 1;
    for item in list.into_iter() {
        *item -= *count;
    }
}

#[wide]
impl Pair {
    fn add_to(self, total: &mut i32) {
        *total += self.0 + 1;
    }
}

agrees!(patterns_on_a_borrow_write_through: Patterns {
    fn pre_physics(&mut self) {
        let Self { s } = self;
        let State { a, b, pairs, list, .. } = s;
        if *a > 0 {
            *b += *a;
            count(&mut pairs[0], list);
        }
        match &mut self.s {
            State { mood: Mood::Calm, a, .. } => *a -= 3,
            State { flag, b, .. } if *b > 0 => *flag = !*flag,
            _ => {}
        }
        for Pair(n, x) in &mut self.s.pairs {
            *x *= *n;
        }
    }
});

agrees!(a_receiver_taken_by_value_keeps_what_an_argument_wrote: Receivers {
    fn pre_physics(&mut self) {
        self.s.pairs[0].add_to(&mut self.s.pairs[0].0);
        self.s.b = self.s.a.min(if self.s.flag { self.s.a += 2; 1 } else { 2 });
    }
});

agrees!(a_borrowed_temporary_is_each_entitys_own: Temporaries {
    fn pre_physics(&mut self, tick: &Tick) {
        let rng = &mut Rng::new(tick.number());
        if self.s.flag {
            rng.next_u32();
        }
        self.s.bits = rng.next_u32();
    }
});
