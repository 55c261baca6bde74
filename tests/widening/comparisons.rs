//! Comparisons mean what the type says they mean.

use std::cmp::Ordering;

use tnx::prelude::*;

use crate::oracle::agrees;
use crate::state::State;

/// Equal if the last digits are.
#[derive(Clone, Copy, Field)]
struct Digit(i32);

impl PartialEq for Digit {
    fn eq(&self, other: &Self) -> bool {
        self.0 % 10 == other.0 % 10
    }
}

/// An ace beats the others, which tie.
#[derive(Clone, Copy, Field)]
enum Card {
    Ace,
    Queen,
    King,
}

impl PartialEq for Card {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Card {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        matches!(self, Self::Ace).partial_cmp(&matches!(other, Self::Ace))
    }
}

const CARDS: [Card; 3] = [Card::Ace, Card::Queen, Card::King];
const FLOATS: [f32; 4] = [0.0, -0.0, f32::NAN, 1.5];

agrees!(hand_written_comparisons_are_used: HandWritten {
    fn pre_physics(&mut self) {
        let mine = CARDS[self.s.small as usize % 3];
        let yours = CARDS[self.s.bits as usize % 3];
        self.s.list = [(mine == yours) as i32, (mine < yours) as i32, (mine >= yours) as i32, 0];
        self.s.list[3] = (Some(mine) != Some(Card::King)) as i32 + matches!(mine, Card::King) as i32;
        self.s.flag = Digit(self.s.a) == Digit(self.s.b);
    }
});

agrees!(floats_compare_as_numbers: Floats {
    fn pre_physics(&mut self) {
        let x = FLOATS[self.s.small as usize % 4];
        let y = FLOATS[self.s.bits as usize % 4];
        self.s.list = [(x == y) as i32, ((x, 1) != (y, 1)) as i32, matches!(x, 0.0) as i32, 0];
    }
});
