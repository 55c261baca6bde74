//! The orders that the server has announced for ticks that are not confirmed yet.

use std::collections::BTreeMap;

use tnx_core::netcode::Order;

use crate::session::messages::Announcement;

/// The most that are kept. Any others are learnt of by a correction.
const MAX_ORDERS: usize = 256;

enum Entry {
    /// The parts so far, by number.
    Parts(BTreeMap<u8, Vec<u8>>),
    Whole(Order),
}

/// By tick.
#[derive(Default)]
pub(super) struct Announced(BTreeMap<u64, Entry>);

impl Announced {
    pub fn hear(&mut self, news: Announcement) {
        let entry = (self.0.entry(news.tick)).or_insert_with(|| Entry::Parts(BTreeMap::new()));
        if let Entry::Parts(parts) = entry {
            parts.insert(news.part, news.bytes);
            if parts.len() >= usize::from(news.parts) {
                let bytes = parts.values().flatten().copied().collect();
                *entry = Entry::Whole(Order::Player {
                    player: news.player,
                    bytes,
                });
            }
        }
        if self.0.len() > MAX_ORDERS {
            self.0.pop_last();
        }
    }

    /// The orders to guess for a tick.
    pub fn of(&self, tick: u64) -> &[Order] {
        match self.0.get(&tick) {
            Some(Entry::Whole(order)) => std::slice::from_ref(order),
            _ => &[],
        }
    }

    pub fn forget_before(&mut self, tick: u64) {
        while let Some(first) = self.0.first_entry().filter(|first| *first.key() < tick) {
            first.remove();
        }
    }
}
