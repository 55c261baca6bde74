//! A run of ticks: how the players' words changed on each, their orders, and the hash after the last.
//! A word that stays as it was takes no room.

use std::collections::VecDeque;

use crate::sim::orders::Order;
use crate::varint::{fold, get, put, unfold};

/// The most ticks in a run: one second.
pub(super) const MAX_TICKS: u64 = 512;

#[derive(Default)]
pub(super) struct Run {
    pub ticks: u64,
    pub hash: u64,
    /// In order, each a place among the words of all its ticks, and what is added to that word.
    changes: VecDeque<(u32, i32)>,
    /// In order, each with its tick in the run.
    orders: VecDeque<(u64, Order)>,
}

impl Run {
    /// Adds a tick, on which the words went from `before` to `now`.
    pub fn push(&mut self, before: &[u32], now: &[u32], orders: &[Order]) {
        let placed = orders.iter().map(|order| (self.ticks, order.clone()));
        self.orders.extend(placed);
        let places = self.ticks as u32 * now.len() as u32..;
        let differences = now
            .iter()
            .zip(before)
            .map(|(now, before)| now.wrapping_sub(*before) as i32);
        self.changes.extend(
            places
                .zip(differences)
                .filter(|(_, difference)| *difference != 0),
        );
        self.ticks += 1;
    }

    /// Turns the words of the tick before into those of the run's tick number `tick`, and gives
    /// its orders. Each tick can be taken once, in order.
    pub fn take(&mut self, tick: u64, words: &mut [u32]) -> Vec<Order> {
        let start = tick as usize * words.len();
        let width = words.len();
        let is_due =
            |(place, _): &mut (u32, i32)| (start..start + width).contains(&(*place as usize));
        while let Some((place, difference)) = self.changes.pop_front_if(is_due) {
            let word = &mut words[place as usize - start];
            *word = word.wrapping_add_signed(difference);
        }
        let due = std::iter::from_fn(|| self.orders.pop_front_if(|(at, _)| *at == tick));
        due.map(|(_, order)| order).collect()
    }

    /// Forgets its ticks, and keeps the hash.
    pub fn clear(&mut self) {
        self.ticks = 0;
        self.changes.clear();
        self.orders.clear();
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = self.hash.to_le_bytes().to_vec();
        let mut last = 0;
        put(self.ticks, &mut bytes);
        put(self.orders.len() as u64, &mut bytes);
        for (tick, order) in &self.orders {
            put(*tick, &mut bytes);
            order.encode(&mut bytes);
        }
        for &(place, difference) in &self.changes {
            put(
                (place - std::mem::replace(&mut last, place)).into(),
                &mut bytes,
            );
            put(fold(difference).into(), &mut bytes);
        }
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (hash, mut bytes) = bytes.split_first_chunk()?;
        let ticks = get(&mut bytes)?;
        let orders = (0..get::<u32>(&mut bytes)?)
            .map(|_| Some((get(&mut bytes)?, Order::decode(&mut bytes)?)))
            .collect::<Option<_>>()?;
        let hash = u64::from_le_bytes(*hash);
        let mut changes = VecDeque::new();
        let mut place = 0_u32;
        while !bytes.is_empty() {
            place = place.checked_add(get(&mut bytes)?)?;
            changes.push_back((place, unfold(get(&mut bytes)?)));
        }
        (1..=MAX_TICKS).contains(&ticks).then_some(Self {
            ticks,
            hash,
            changes,
            orders,
        })
    }
}
