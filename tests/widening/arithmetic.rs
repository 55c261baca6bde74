//! Operators, casts, literals and the maths.

use tnx::prelude::*;

use crate::oracle::agrees;
use crate::state::{Mood, Pair, State};

const GRAVITY: Vec3 = Vec3::new(fx!(0), fx!(-9.81), fx!(0));
const TABLE: [Fixed32; 3] = [fx!(0.5), fx!(-2), fx!(7)];

agrees!(integer_operators_agree: Integers {
    fn pre_physics(&mut self) {
        let s = &mut self.s;
        s.a = (s.a * 3 - s.b) % 17 + s.a / 5;
        s.bits = (s.bits << 3 | s.bits >> 27) ^ !(s.small as u32) & 0xff0f;
        s.small = s.small.wrapping_mul(7).wrapping_add(1);
        s.short = (s.short / 3).saturating_sub(30_000);
        s.long = s.long / 7 + i64::from(s.a) * 1_000_003;
        s.b = -s.b.clamp(-2, 3) + (1 << (s.bits & 1));
        s.flag ^= s.a >= s.b;
    }
});

agrees!(casts_agree: Casts {
    fn pre_physics(&mut self, tick: &Tick) {
        self.s.a = self.s.mood as i32 + self.s.flag as i32 + self.s.short as u8 as i8 as i32;
        self.s.long = self.s.bits as i64 - self.s.short as i64 + tick.number() as i64;
        self.s.bits = (self.s.long as u64 >> 7) as u32;
        self.s.x = Fixed32::from_num(self.s.a) + Fixed32::from_num(3);
        self.s.b = self.s.y.to_num::<i32>() / 64;
    }
});

agrees!(fixed_point_agrees: Maths {
    fn pre_physics(&mut self, tick: &Tick) {
        let old = self.s.v;
        self.s.v += GRAVITY * tick.dt();
        self.s.x = old.length() / self.s.y + self.s.x.abs().sqrt() * 2;
        self.s.y = old.dot(self.s.v.normalize()).max(self.s.x).lerp(self.s.y, fx!(0.25));
        self.s.v = self.s.v.cross(Vec3::Y).damp(fx!(3), tick.dt()) + self.s.q * old;
    }

    fn post_physics(&mut self, tick: &Tick) {
        self.s.q = self.s.q.integrate(self.s.v.clamp_length_max(fx!(9)), tick.dt());
        let (sin, cos) = self.s.turn.sin_cos();
        self.s.turn = Angle::atan2(sin * self.s.x, cos) + self.s.rng.angle();
    }
});

agrees!(literals_of_structs_tuples_and_arrays_agree: Literals {
    fn pre_physics(&mut self) {
        let Vec3 { x, z, .. } = self.s.v;
        let first = self.s.pairs[0];
        let second = Pair(self.s.a, z);
        self.s.pairs = [second, first, Pair { 1: x, ..first }];
        (self.s.a, self.s.b) = (self.s.b, self.s.a);
        let step = self.s.b;
        let Pair(count, _) = Default::default();
        self.s.a += step + count;
        let [p, _, q, ..] = self.s.list;
        let both = (p, q);
        self.s = State { v: Vec3 { y: x, ..self.s.v }, list: [both.1 - both.0; 4], maybe: Some(p), ..self.s };
    }
});

agrees!(indexing_by_each_entitys_own_index_agrees: Indexing {
    fn pre_physics(&mut self, tick: &Tick) {
        let at = self.s.small as usize % 3;
        self.s.x += TABLE[at];
        self.s.list[at + 1] += self.s.list[at];
        self.s.pairs[tick.random_range(0_u32, 3) as usize].0 -= 1;
        self.s.pairs[at].1 = self.s.pairs[2 - at].1.min(self.s.y);
        self.s.small /= 2;
    }
});

agrees!(comparisons_of_every_kind_agree: Comparisons {
    fn pre_physics(&mut self) {
        let s = self.s;
        self.s.bits = (s.mood < Mood::Wary) as u32
            | ((s.maybe == Some(2)) as u32) << 1
            | ((s.v != Vec3::ZERO) as u32) << 2
            | ((s.long <= -5) as u32) << 3
            | ((s.bits > 7) as u32) << 4
            | ((-3..4).contains(&s.a) as u32) << 5
            | (matches!(s.b, -1 | 2..=3 if s.flag) as u32) << 6;
    }
});

agrees!(a_hook_on_every_third_tick_agrees: Sometimes {
    #[every(3)]
    fn pre_physics(&mut self, tick: &Tick) {
        self.s.x += self.s.y * tick.dt() + tick.random();
    }
});

#[test]
fn thread_counts_agree_on_a_table_large_enough_to_split() {
    crate::oracle::compare(|s| Integers { s }, 10_000, 3, 3);
}
