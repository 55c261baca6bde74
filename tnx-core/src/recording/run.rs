//! A run of ticks: how the players' words changed on each, and the hash after the last. A word that
//! stays as it was takes no room.

use std::collections::VecDeque;

/// The most ticks in a run: one second.
pub(super) const MAX_TICKS: u64 = 512;

#[derive(Default)]
pub(super) struct Run {
    pub ticks: u64,
    pub hash: u64,
    /// In order, each a place among the words of all its ticks, and what is added to that word.
    changes: VecDeque<(u32, i32)>,
}

impl Run {
    /// Adds a tick, on which the words went from `before` to `now`.
    pub fn push(&mut self, before: &[u32], now: &[u32]) {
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

    /// Turns the words of the tick before into those of the run's tick number `tick`. Each tick can
    /// be taken once, in order.
    pub fn take(&mut self, tick: u64, words: &mut [u32]) {
        let (start, width) = (tick as usize * words.len(), words.len());
        let is_due =
            |(place, _): &mut (u32, i32)| (start..start + width).contains(&(*place as usize));
        while let Some((place, difference)) = self.changes.pop_front_if(is_due) {
            let word = &mut words[place as usize - start];
            *word = word.wrapping_add_signed(difference);
        }
    }

    /// Forgets its ticks, and keeps the hash.
    pub fn clear(&mut self) {
        self.ticks = 0;
        self.changes.clear();
    }

    pub fn encode(&self) -> Vec<u8> {
        let (mut bytes, mut last) = (self.hash.to_le_bytes().to_vec(), 0);
        put(self.ticks as u32, &mut bytes);
        for &(place, difference) in &self.changes {
            put(place - std::mem::replace(&mut last, place), &mut bytes);
            // The sign goes in the lowest bit, so that small steps either way are short.
            put((difference << 1 ^ difference >> 31) as u32, &mut bytes);
        }
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (hash, mut bytes) = bytes.split_first_chunk()?;
        let ticks = u64::from(get(&mut bytes)?);
        let (hash, mut changes, mut place) = (u64::from_le_bytes(*hash), VecDeque::new(), 0_u32);
        while !bytes.is_empty() {
            place = place.checked_add(get(&mut bytes)?)?;
            let folded = get(&mut bytes)?;
            changes.push_back((place, (folded >> 1) as i32 ^ -((folded & 1) as i32)));
        }
        (1..=MAX_TICKS).contains(&ticks).then_some(Self {
            ticks,
            hash,
            changes,
        })
    }
}

/// Seven bits a byte, lowest first. The top bit says that more follow.
fn put(mut number: u32, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn get(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..32).step_by(7) {
        let byte = bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(number);
        }
    }
    None
}
