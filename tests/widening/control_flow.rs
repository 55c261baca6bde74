//! Branches, patterns, loops and jumps.

use tnx::prelude::*;

use crate::oracle::agrees;
use crate::state::{Mood, Pair, State};

const LIMIT: i32 = 6;

agrees!(nested_branches_agree: Branches {
    fn pre_physics(&mut self, tick: &Tick) {
        let mut bonus = 0;
        let late;
        if self.s.a > 5 {
            bonus = 2;
            if self.s.flag || self.s.b < 0 && self.s.x > fx!(1) {
                self.s.a -= 7;
                bonus += self.s.a;
            } else {
                self.s.flag = true;
            }
            late = 1;
        } else if tick.number().is_multiple_of(2) {
            late = self.s.b;
            self.s.a += 3;
        } else if self.s.a < -5 {
            late = 3;
        } else {
            late = 4;
            self.s.x = -self.s.x;
        }
        if tick.number() == 1 {
            self.s.y = fx!(2);
        }
        self.s.b = if bonus > late { bonus } else { late - 2 };
    }
});

agrees!(matches_agree: Matches {
    fn pre_physics(&mut self, tick: &Tick) {
        self.s.mood = match (self.s.mood, self.s.flag) {
            (Mood::Calm, true) => Mood::Wary,
            (Mood::Wary | Mood::Wild, false) if self.s.a > 0 => Mood::Calm,
            (Mood::Wild, _) => {
                self.s.flag = !self.s.flag;
                Mood::Wild
            }
            (other, _) => other,
        };
        self.s.a = match self.s.a {
            ..-10 => 10,
            LIMIT => -20,
            small @ -3..=3 => small * 2,
            large => large - 1,
        };
        match self.s.maybe {
            Some(0) => self.s.maybe = None,
            Some(n) if n > 2 => self.s.b += n,
            Some(n) => self.s.maybe = Some(n + 1),
            None => self.s.maybe = self.s.flag.then_some(self.s.b),
        }
        match tick.number() {
            0 => self.s.small = 1,
            later => self.s.long += later as i64,
        }
    }
});

agrees!(let_patterns_agree: Lets {
    fn pre_physics(&mut self) {
        if let Some(n) = self.s.maybe
            && n != 0
            && let Pair(1.., x) = self.s.pairs[1]
        {
            self.s.x = x / n;
        }
        let Some(n) = self.s.maybe.take() else {
            self.s.maybe = Some(self.s.b);
            return;
        };
        self.s.a += n;
    }
});

agrees!(early_returns_agree: Returns {
    fn pre_physics(&mut self) {
        self.s.a += 1;
        if self.s.flag {
            self.s.flag = false;
            return;
        }
        self.s.b += 1;
        let step = match self.s.mood {
            Mood::Calm => return,
            Mood::Wary => 2,
            Mood::Wild => 3,
        };
        for at in 0..4 {
            if self.s.list[at] > 6 {
                return;
            }
            self.s.list[at] += step;
        }
        self.s.flag = true;
    }
});

agrees!(counted_loops_agree: Counted {
    fn pre_physics(&mut self) {
        let mut sum = 0;
        for value in self.s.list {
            sum += value;
        }
        for (at, value) in self.s.list.iter_mut().enumerate() {
            if *value < 0 {
                continue;
            }
            *value -= at as i32;
        }
        for n in self.s.b..self.s.a {
            sum += n;
        }
        for n in self.s.small.max(250)..=u8::MAX {
            sum -= i32::from(n & 1);
        }
        for scale in [fx!(0.5), fx!(3)].iter().rev() {
            self.s.x = scale.lerp(self.s.x, fx!(0.5)) * *scale;
        }
        self.s.a = sum % 20;
    }
});

agrees!(open_loops_and_labels_agree: Open {
    fn pre_physics(&mut self) {
        let mut n = self.s.a.unsigned_abs() + 1;
        let mut steps = 0;
        while n != 1 && steps < 30 {
            n = if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 };
            steps += 1;
        }
        let found = loop {
            steps += 3;
            if steps % 7 == 0 {
                break steps;
            }
        };
        'rows: for row in 0..4 {
            for column in 0..4 {
                if self.s.list[row] == self.s.list[column] + 1 {
                    continue 'rows;
                }
                if self.s.list[column] > 7 {
                    break 'rows;
                }
                if column > row {
                    break;
                }
                self.s.b += 1;
            }
            self.s.long += 1;
        }
        self.s.a = 'pick: {
            if self.s.flag {
                break 'pick found;
            }
            self.s.flag = true;
            -found
        };
    }
});

agrees!(a_scalar_hook_may_use_any_rust: Anything {
    #[scalar]
    fn pre_physics(&mut self, tick: &Tick) {
        let mut sorted: Vec<i32> = self.s.list.iter().map(|n| n + tick.random_range(0, 3)).collect();
        sorted.sort_unstable();
        self.s.list.copy_from_slice(&sorted);
    }
});

agrees!(closures_of_option_methods_agree: Closures {
    fn pre_physics(&mut self, tick: &Tick) {
        let maybe = self.s.maybe;
        self.s.flag = maybe.is_some_and(|n| n != 0 && 9 / n > 2) ^ maybe.is_none_or(|n| n < 0);
        self.s.a = maybe.unwrap_or_else(|| tick.random_range(0, 9)) + maybe.map_or(7, |n| n * 2);
        self.s.maybe = maybe.and_then(|n| (n != 0).then(|| 100 / n));
        if maybe.unwrap_or(0) > 1 {
            self.s.b = maybe.expect("it was checked");
        }
    }
});
