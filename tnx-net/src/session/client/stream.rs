//! The confirmed stream as a client receives it: batches put in order, and the ticks that its world
//! has yet to be checked against.

use std::collections::{BTreeMap, VecDeque};

use crate::channel::Malformed;
use crate::session::batch::{self, Confirmed};
use crate::session::messages::{Batch, Restart};

/// The most batches that wait for an earlier one. The server sends any others again.
const MAX_EARLY: usize = 256;
/// The most that waits to be played, as during a slow download.
const MAX_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(super) struct Stream {
    /// The next batch's number. It is `None` before the first [`Restart`].
    needed: Option<u64>,
    early: BTreeMap<u64, Batch>,
    /// The tick of the first of `ticks`.
    pub first: u64,
    ticks: VecDeque<Confirmed>,
    bytes: usize,
    /// Every player's words on the last confirmed tick.
    pub latest: Vec<u32>,
}

impl Stream {
    /// The first tick that is not confirmed.
    pub fn end(&self) -> u64 {
        self.first + self.ticks.len() as u64
    }

    pub fn get(&self, tick: u64) -> Option<&Confirmed> {
        self.ticks.get(tick.checked_sub(self.first)? as usize)
    }

    pub fn has_started(&self) -> bool {
        self.needed.is_some()
    }

    pub fn pop(&mut self) -> Option<Confirmed> {
        let tick = self.ticks.pop_front()?;
        self.first += 1;
        self.bytes -= tick.bytes();
        Some(tick)
    }

    /// The first batch that is missing, and a bit for each of the next 64 that is not.
    pub fn acknowledgement(&self) -> (u64, u64) {
        let Some(needed) = self.needed else {
            return (0, 0);
        };
        let early = self.early.range(needed + 1..=needed + 64);
        (
            needed,
            early.fold(0, |bits, (at, _)| bits | 1 << (at - needed - 1)),
        )
    }

    /// Says whether that left a gap. It does not if only the acknowledgements were lost.
    pub fn restart(&mut self, restart: Restart) -> Result<bool, Malformed> {
        if self.needed.is_some_and(|needed| needed >= restart.sequence) {
            return Ok(false);
        }
        self.early = self.early.split_off(&restart.sequence);
        self.ticks.clear();
        (self.needed, self.first) = (Some(restart.sequence), restart.tick);
        (self.latest, self.bytes) = (restart.words, 0);
        self.read_on().map(|()| true)
    }

    pub fn receive(&mut self, batch: Batch) -> Result<(), Malformed> {
        if batch.sequence >= self.needed.unwrap_or(0) {
            self.early.insert(batch.sequence, batch);
            self.read_on()?;
            if self.early.len() > MAX_EARLY {
                self.early.pop_last();
            }
        }
        Ok(())
    }

    fn read_on(&mut self) -> Result<(), Malformed> {
        while let Some(needed) = self.needed
            && let Some(batch) = self.early.remove(&needed)
        {
            for tick in batch::read(&batch, &self.latest)? {
                self.latest.clone_from(&tick.words);
                self.bytes += tick.bytes();
                self.ticks.push_back(tick);
            }
            self.needed = Some(needed + 1);
        }
        match self.bytes > MAX_BYTES {
            true => Err(Malformed("over 256 MiB of ticks are waiting to be played")),
            false => Ok(()),
        }
    }
}
