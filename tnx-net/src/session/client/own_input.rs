//! The input of a client's own players, from when it is sampled until its tick is confirmed.

use std::collections::VecDeque;

use tnx_core::World;
use tnx_core::netcode::{Netcode, Run};

/// A packet repeats this many ticks: twelve packets' worth.
const REPEATED_TICKS: usize = 96;
/// Of many ticks that are due at once, only this many read the devices.
const FRESH_TICKS: u64 = 24;
const MAX_TICKS: usize = u8::MAX as usize;

/// All rows hold the words of each of the client's players in turn.
#[derive(Default)]
pub(super) struct OwnInput {
    idle: Vec<u32>,
    /// The tick of the first row.
    first: u64,
    rows: VecDeque<Vec<u32>>,
    /// The last row, also once it has been let go.
    latest: Vec<u32>,
    sampled: Vec<u32>,
    /// Until this tick, packets reach further back by the ticks that did not read the devices.
    skipped_until: u64,
    skipped: usize,
}

impl OwnInput {
    pub fn new(world: &World, first: u64) -> Self {
        let idle = world
            .inputs()
            .idle_words()
            .repeat(world.local_players().len());
        Self {
            latest: idle.clone(),
            idle,
            first,
            ..Self::default()
        }
    }

    /// The first tick that has not been sampled.
    pub fn end(&self) -> u64 {
        self.first + self.rows.len() as u64
    }

    pub fn get(&self, tick: u64) -> Option<&[u32]> {
        Some(self.rows.get(tick.checked_sub(self.first)? as usize)?)
    }

    /// Adds one tick, on the way to `target`.
    pub fn sample_next(&mut self, world: &mut World, target: u64) {
        let tick = self.end();
        // After a standstill, the taps that have waited go on the newest ticks. No packet would
        // reach back to the oldest.
        if tick + FRESH_TICKS >= target {
            world.sample_seats(tick, &mut self.sampled);
            (world.inputs()).advance_words(tick, &mut self.latest, &self.sampled);
            self.skipped *= usize::from(tick < self.skipped_until);
        } else {
            self.skipped += 1;
            self.skipped_until = target + REPEATED_TICKS as u64;
        }
        self.rows.push_back(self.latest.clone());
    }

    /// Lets go of what neither a prediction nor a packet needs any more.
    pub fn forget_before(&mut self, tick: u64) {
        while self.first < tick && self.rows.len() > MAX_TICKS {
            self.rows.pop_front();
            self.first += 1;
        }
    }

    /// The latest ticks that fit in `limit` bytes, leaving out those that were confirmed well before
    /// `confirmed`: the first one's number, how many, and their changes.
    pub fn encode(&self, confirmed: u64, limit: usize) -> (u64, Vec<u8>) {
        // Even input that will be late is sent, so that a link slower than the window still plays.
        let unconfirmed = self.end().saturating_sub(confirmed) as usize;
        let wanted = unconfirmed.clamp(24, REPEATED_TICKS) + self.skipped;
        let mut ticks = wanted.min(MAX_TICKS).min(self.rows.len());
        loop {
            let mut run = Run::default();
            let mut before = &self.idle[..];
            for row in self.rows.range(self.rows.len() - ticks..) {
                run.push(std::mem::replace(&mut before, row), row, &[]);
            }
            let bytes = run.encode();
            if bytes.len() <= limit {
                return (self.end() - ticks as u64, bytes);
            }
            ticks /= 2;
        }
    }
}
