//! Functions and methods marked `#[wide]`.

use tnx::prelude::*;

use crate::oracle::agrees;
use crate::state::{Mood, Pair, State};

mod steering {
    use tnx::prelude::*;

    #[wide]
    pub fn toward(from: Vec3, to: &Vec3, speed: Fixed32) -> Vec3 {
        if from == *to {
            return Vec3::ZERO;
        }
        (*to - from).normalize() * speed
    }

    #[wide]
    pub fn jitter(value: &mut Fixed32, tick: &Tick) {
        if tick.chance(fx!(0.5)) {
            *value += tick.random_range(fx!(-1), fx!(1));
        }
    }
}

use steering::jitter as shake;

#[wide]
fn split((low, high): (i32, i32), Pair(count, _): Pair) -> (i32, bool) {
    (high - low + count, low > high)
}

#[wide]
impl Pair {
    fn counting(count: i32) -> Self {
        Self(count, Fixed32::from_num(count))
    }

    fn weight(&self) -> Fixed32 {
        self.1 * self.0
    }

    fn bump(&mut self) -> i32 {
        self.0 += 1;
        self.0
    }
}

impl Mood {
    #[wide]
    fn next(self) -> Self {
        match self {
            Self::Calm => Self::Wary,
            Self::Wary => Self::Wild,
            Self::Wild => Self::Calm,
        }
    }
}

agrees!(free_functions_agree: Functions {
    fn pre_physics(&mut self, tick: &Tick) {
        self.s.v = steering::toward(self.s.v, &Vec3::ONE, self.s.x);
        let (gap, reversed) = split((self.s.a, self.s.b), self.s.pairs[0]);
        if reversed {
            shake(&mut self.s.y, tick);
        }
        shake(&mut self.s.x, tick);
        self.s.a = gap;
    }
});

agrees!(methods_agree: Methods {
    #[wide]
    fn is_heavy(&self) -> bool {
        self.s.pairs[0].weight() > Pair::weight(&self.s.pairs[1])
    }

    #[wide]
    fn shift(&mut self, by: i32) -> i32 {
        self.s.a += by;
        self.s.mood = self.s.mood.next();
        self.s.a
    }

    fn pre_physics(&mut self) {
        if self.is_heavy() && self.s.pairs[self.s.small as usize % 3].bump() > 0 {
            self.s.pairs[2] = Pair::counting(Self::shift(self, 2));
        }
        // The receiver is copied before the argument changes it.
        self.s.b = self.s.a.min(self.shift(-3));
    }
});
