//! Bounded lists and text, and rates of turn, give the same at every width.

use tnx::prelude::*;

use crate::oracle::compare_all;
use crate::state::State;

#[component(tier = Temporal)]
#[derive(Default)]
struct Bag {
    items: ArrayVec<i32, 3>,
    names: [ArrayString<6>; 2],
    heading: Angle,
    spin: TurnRate,
}

#[entity]
struct Porter {
    s: State,
    bag: Bag,
}

#[entity]
impl Porter {
    fn pre_physics(&mut self, tick: &Tick) {
        for _ in 0..2 {
            if tick.chance(fx!(0.7)) && !self.bag.items.push(self.s.a) {
                self.s.b = self.bag.items.len() as i32;
            }
        }
        if self.s.flag
            && let Some(item) = self.bag.items.pop()
        {
            self.s.a = item / 2;
        } else if self.bag.items.is_full() && self.s.a < 0 {
            self.bag.items.clear();
        }
        if self.bag.names[0] != self.bag.names[1] && !self.bag.items.is_empty() {
            self.s.bits = self.bag.names[1].len() as u32;
            self.bag.names[1] = self.bag.names[0];
        }
        self.bag.spin += TurnRate::from_degrees(fx!(270)) * self.s.b;
        self.bag.heading += self.bag.spin * tick.dt();
    }
}

#[test]
fn lists_text_and_rates_agree() {
    compare_all(|s| {
        let names = [s.a, s.b].map(|number| ArrayString::truncated(&format!("é{number}")));
        Porter {
            s,
            bag: Bag {
                names,
                ..Bag::default()
            },
        }
    });
}
