//! The sixth layer: a keyframe at each physics boundary, and a record of each tick between.
//!
//! The invariant that makes a replay cheap: an entity that no record lists as touched has followed
//! only its own pure hooks. Its present state is then right in any timeline with the same shared
//! values, and its state at any past tick is its keyframe's, caught up.

mod barrier;
mod catch_up;
mod journal;
mod keyframe;
mod local_data;
mod pages;
mod poses;
mod record;
mod renames;
mod replay;
mod replay_set;
mod stages;
mod table_snapshot;

pub(crate) use journal::Call;
pub(crate) use poses::Corrections;
pub(crate) use replay::Purpose;

use self::journal::Journal;
use self::keyframe::Keyframe;
use self::pages::{Page, Pages};
use self::poses::PreReplayPose;
use self::record::Record;
use self::replay_set::ReplaySet;
use crate::PHYSICS_DIVISOR;
use crate::schema::Registry;

use std::cell::Cell;
use std::collections::VecDeque;

/// The longest window, in ticks: eight seconds.
pub(crate) const MAX_WINDOW: u64 = 4096;

pub(crate) struct History {
    pub window: u64,
    /// The earliest tick that can be reached. All that happened before it is final.
    pub horizon: u64,
    pub pages: Pages,
    /// For each table, the pages that its blocks equal wherever they carry no change mark.
    mirrors: Vec<Vec<Page>>,
    /// Oldest first. The first is at or before the horizon.
    pub keyframes: VecDeque<Keyframe>,
    spare_keyframes: Vec<Keyframe>,
    /// A ring, by tick.
    records: Vec<Record>,
    /// For each table, one past the latest tick in which it was reached as a whole.
    scanned_until: Vec<Cell<u64>>,
    journal: Journal,
    /// For each table, its touched entities while a replay leaves the others alone.
    set: Vec<ReplaySet>,
    replaying: bool,
    /// How many replays have run.
    pub replays: u64,
    /// How many of the running tick's two sweeps are done.
    sweeps_done: usize,
    /// What was on screen before the running replay.
    poses: Vec<PreReplayPose>,
}

impl History {
    pub fn new(registry: &Registry, window: u64, tick: u64) -> Self {
        let tables = || registry.entities.iter();
        // The window, the ticks back to its first keyframe, and the tick that has yet to run.
        let records = (0..window + PHYSICS_DIVISOR + 1).map(|_| Record::new(registry));
        let mut history = Self {
            window,
            horizon: tick,
            pages: Pages::new(),
            mirrors: tables().map(|_| Vec::new()).collect(),
            keyframes: VecDeque::new(),
            spare_keyframes: Vec::new(),
            records: records.collect(),
            scanned_until: tables().map(|_| Cell::new(0)).collect(),
            journal: Journal::default(),
            set: tables().map(|_| ReplaySet::default()).collect(),
            replaying: false,
            replays: 0,
            sweeps_done: 0,
            poses: Vec::new(),
        };
        history.record_mut(tick).open(tick);
        history
    }

    pub fn record(&self, tick: u64) -> &Record {
        &self.records[(tick % self.records.len() as u64) as usize]
    }

    pub fn record_mut(&mut self, tick: u64) -> &mut Record {
        let at = tick % self.records.len() as u64;
        &mut self.records[at as usize]
    }

    /// The place of the latest keyframe at or before `tick`, which is inside the window.
    fn keyframe_before(&self, tick: u64) -> usize {
        self.keyframes
            .partition_point(|keyframe| keyframe.tick <= tick)
            - 1
    }

    /// Lets go of a keyframe's pages, and keeps the rest of its memory for the next.
    pub fn retire(&mut self, mut keyframe: Keyframe) {
        keyframe.release(&mut self.pages);
        self.spare_keyframes.push(keyframe);
    }
}
