//! A run of ticks: how the players' words changed on each, and their orders. Recordings store
//! runs, so their bytes can never change.

use std::collections::VecDeque;

use crate::sim::orders::Order;
use crate::varint::{fold, get, put, unfold};

/// The most ticks in a run: one second.
pub(super) const MAX_TICKS: u64 = 512;

/// The input and the orders of up to 512 ticks, as a recording stores them and a session sends them.
/// A word that stays as it was takes no room.
#[derive(Debug, Default)]
pub struct Run {
    ticks: u64,
    /// In order, each a place among the words of all its ticks, and what is added to that word.
    changes: VecDeque<(u32, i32)>,
    /// In order, each with its tick in the run.
    orders: VecDeque<(u64, Order)>,
}

impl Run {
    /// How many ticks it has.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Adds a tick, on which the words went from `before` to `now`.
    pub fn push(&mut self, before: &[u32], now: &[u32], orders: &[Order]) {
        let placed = orders.iter().map(|order| (self.ticks, order.clone()));
        self.orders.extend(placed);
        let places = self.ticks as u32 * now.len() as u32..;
        for (place, (now, before)) in places.zip(now.iter().zip(before)) {
            if now != before {
                (self.changes).push_back((place, now.wrapping_sub(*before) as i32));
            }
        }
        self.ticks += 1;
    }

    /// Turns the words of the tick before into those of the run's tick number `tick`, and gives
    /// its orders. Each tick can be taken once, in order.
    pub fn take(&mut self, tick: u64, words: &mut [u32]) -> Vec<Order> {
        let span = tick as usize * words.len()..(tick as usize + 1) * words.len();
        let is_due = |(place, _): &mut (u32, i32)| span.contains(&(*place as usize));
        while let Some((place, difference)) = self.changes.pop_front_if(is_due) {
            let word = &mut words[place as usize - span.start];
            *word = word.wrapping_add_signed(difference);
        }
        let due = std::iter::from_fn(|| self.orders.pop_front_if(|(at, _)| *at == tick));
        due.map(|(_, order)| order).collect()
    }

    /// Whether no change and no order is left. One that outlasts the last tick is damage.
    pub fn is_spent(&self) -> bool {
        self.changes.is_empty() && self.orders.is_empty()
    }

    /// Its bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        put(self.ticks, &mut bytes);
        put(self.orders.len() as u64, &mut bytes);
        for (tick, order) in &self.orders {
            put(*tick, &mut bytes);
            order.encode(&mut bytes);
        }
        let mut last = 0;
        for &(place, difference) in &self.changes {
            put((place - last).into(), &mut bytes);
            put(fold(difference).into(), &mut bytes);
            last = place;
        }
        bytes
    }

    /// The run that all of `bytes` are, unless they are damaged.
    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        let mut run = Self {
            ticks: get(&mut bytes).filter(|ticks| *ticks <= MAX_TICKS)?,
            ..Self::default()
        };
        for _ in 0..get::<u32>(&mut bytes)? {
            (run.orders).push_back((get(&mut bytes)?, Order::decode(&mut bytes)?));
        }
        let mut place = 0_u32;
        while !bytes.is_empty() {
            place = place.checked_add(get(&mut bytes)?)?;
            run.changes.push_back((place, unfold(get(&mut bytes)?)));
        }
        Some(run)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Run;

    proptest! {
        #[test]
        fn rows_come_back_as_they_went_in(
            rows in prop::collection::vec(
                prop::array::uniform5(prop_oneof![4 => Just(0), 2 => 0..3_u32, 1 => any::<u32>()]),
                0..40,
            ),
        ) {
            let mut run = Run::default();
            let mut before = [0; 5];
            for row in &rows {
                run.push(&std::mem::replace(&mut before, *row), row, &[]);
            }
            let mut run = Run::decode(&run.encode()).unwrap();
            let mut read = [0; 5];
            for (tick, row) in (0..).zip(&rows) {
                run.take(tick, &mut read);
                prop_assert_eq!(&read, row);
            }
            prop_assert!(run.is_spent());
        }
    }
}
