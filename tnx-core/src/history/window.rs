//! `History`: the keyframes and records of the ticks that a replay can reach.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::COMPARED_EVERY;
use super::journal::Journal;
use super::keyframe::Keyframe;
use super::pages::{Page, Pages};
use super::poses::PreReplayPoses;
use super::record::Record;
use super::replay_set::ReplaySet;
use crate::present::Notices;
use crate::schema::Registry;
use crate::sim::orders::Order;
use crate::sim::views::{BoundaryView, Change};
use crate::sim::{Entities, SimView};
use crate::storage::Store;
use crate::{PHYSICS_DIVISOR, Status};

/// The longest window, in ticks: eight seconds.
pub(crate) const MAX_WINDOW: u64 = 4096;

#[derive(Default)]
pub(crate) struct History {
    pub window: u64,
    /// The earliest tick that can be reached. All that happened before it is final.
    pub horizon: u64,
    /// How many replays have run.
    pub replays: u64,
    pub(super) pages: Pages,
    /// For each table, the pages that its blocks equal wherever they carry no change mark.
    pub(super) mirrors: Vec<Vec<Page>>,
    /// Oldest first. The first is at or before the horizon.
    pub(super) keyframes: VecDeque<Keyframe>,
    pub(super) checkpoints: Vec<Keyframe>,
    pub(super) spare_keyframes: Vec<Keyframe>,
    /// Views whose memory the next boundary can use again, each with its table.
    pub(super) retired_views: Vec<(usize, Arc<BoundaryView>)>,
    /// A ring, by tick.
    pub(super) records: Vec<Record>,
    /// For each table, one past the latest tick in which it was reached as a whole.
    pub(super) scanned_until: Vec<Cell<u64>>,
    /// For each action of each player, one past the latest tick that has read it.
    pub(super) read_until: OnceCell<Arc<[AtomicU64]>>,
    pub(super) journal: Journal,
    /// For each table, its touched entities while a replay leaves the others alone.
    pub(super) sets: Vec<ReplaySet>,
    /// For each table, the slots that hooks see otherwise than in the old timeline, at this boundary.
    pub(super) changes: Vec<Vec<Change>>,
    /// The tick of the keyframe that the running replay started from.
    pub(super) replaying_from: Option<u64>,
    /// How many of the running tick's two sweeps are done, and after them the delivery of effects.
    pub(super) sweeps_done: usize,
    pub(super) poses: PreReplayPoses,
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
            records: records.collect(),
            scanned_until: tables().map(|_| Cell::new(0)).collect(),
            sets: tables().map(|_| ReplaySet::default()).collect(),
            changes: tables().map(|_| Vec::new()).collect(),
            ..Self::default()
        };
        history.record_mut(tick).open(tick);
        history
    }

    pub(super) fn place_of(&self, tick: u64) -> usize {
        (tick % self.records.len() as u64) as usize
    }

    pub(super) fn record(&self, tick: u64) -> &Record {
        &self.records[self.place_of(tick)]
    }

    pub(super) fn record_mut(&mut self, tick: u64) -> &mut Record {
        let at = self.place_of(tick);
        &mut self.records[at]
    }

    /// The place of the latest keyframe at or before `tick`, which is inside the window.
    pub(super) fn keyframe_before(&self, tick: u64) -> usize {
        self.keyframes
            .partition_point(|keyframe| keyframe.tick <= tick)
            - 1
    }

    /// The keyframe that holds the views, reads and effects of `tick`.
    pub(super) fn interval_mut(&mut self, tick: u64) -> &mut Keyframe {
        let at = self.keyframe_before(tick);
        &mut self.keyframes[at]
    }

    /// Lets go of a keyframe's pages, and keeps the rest of its memory for the next.
    fn retire(&mut self, mut keyframe: Keyframe) {
        keyframe.release(&mut self.pages);
        let views = keyframe.views.iter_mut().enumerate();
        (self.retired_views).extend(views.filter_map(|(table, view)| Some((table, view.take()?))));
        self.spare_keyframes.push(keyframe);
    }

    #[inline(always)]
    pub fn is_replaying(&self) -> bool {
        self.replaying_from.is_some()
    }

    /// The tick of the oldest keyframe.
    pub fn first_keyframe(&self) -> Option<u64> {
        Some(self.keyframes.front()?.tick)
    }

    /// Whether the calls before `tick` cannot be repeated, so that no replay may cross them.
    pub fn is_opaque(&self, tick: u64) -> bool {
        self.record(tick).opaque
    }

    /// The orders of a past tick, for a correction to change.
    pub fn orders_mut(&mut self, tick: u64) -> &mut Vec<Order> {
        &mut self.record_mut(tick).orders
    }

    /// After a new tick: moves the window on to `tick`, which is the next.
    pub fn advance(&mut self, tick: u64, notices: &mut Notices) {
        self.finalise_before(tick.saturating_sub(self.window), notices);
        debug_assert!(
            self.first_keyframe() <= Some(self.horizon),
            "every tick in reach has a keyframe"
        );
        self.record_mut(tick).open(tick);
    }

    /// Gives up the ticks before `tick`, and confirms their events.
    pub fn finalise_before(&mut self, tick: u64, notices: &mut Notices) {
        while self.horizon < tick {
            notices.settle(
                &mut self.record_mut(self.horizon).shown.events,
                Status::Confirmed,
            );
            self.horizon += 1;
        }
        while self
            .keyframes
            .get(1)
            .is_some_and(|next| next.tick <= self.horizon)
            && let Some(oldest) = self.keyframes.pop_front()
        {
            for tick in oldest.tick..self.keyframes[0].tick {
                self.record_mut(tick).release();
            }
            self.retire(oldest);
        }
    }

    /// After a rollback to `tick`. The next step takes its keyframe again, with any further calls.
    pub fn discard_from(&mut self, tick: u64) {
        while let Some(discarded) = self.keyframes.pop_back_if(|keyframe| keyframe.tick >= tick) {
            self.retire(discarded);
        }
    }

    /// Settles the events that still stand as predicted for the ticks from `tick` on.
    pub fn settle_from(&mut self, tick: u64, status: Status, notices: &mut Notices) {
        for record in self.records.iter_mut().filter(|record| record.tick >= tick) {
            notices.settle(&mut record.shown.events, status);
        }
    }

    /// The bytes that it holds, in a world at `tick`.
    pub fn bytes(&self, tick: u64) -> usize {
        let records =
            (self.first_keyframe().unwrap_or(tick)..=tick).map(|tick| self.record(tick).bytes());
        let keyframes = self.keyframes.iter().map(Keyframe::bytes);
        self.pages.bytes() + keyframes.chain(records).sum::<usize>()
    }

    /// The hash that the world had at a keyframe that peers compare, from the keyframe alone.
    pub fn hash_at(&self, tick: u64, store: &Store) -> Option<u64> {
        let keyframe = self.keyframes.iter().find(|own| own.tick == tick)?;
        keyframe.hash(store, &self.pages)
    }

    /// Makes a keyframe the present.
    pub(super) fn capture(
        &mut self,
        keyframe: &mut Keyframe,
        entities: &Entities,
        now: SimView<'_>,
        is_client: bool,
    ) {
        // A client's present is a guess, so its keyframes are what it compares with the authority.
        let is_compared = is_client && now.clock.tick.is_multiple_of(COMPARED_EVERY);
        self.capture_into(keyframe, &entities.store, now, is_compared);
        entities
            .spatial
            .copy_simulated(&entities.store, &mut keyframe.indices);
    }

    /// The same but for the indices. Of a table that replays in part, it takes only the shape.
    pub(super) fn capture_into(
        &mut self,
        keyframe: &mut Keyframe,
        store: &Store,
        now: SimView<'_>,
        is_hashed: bool,
    ) {
        for (number, table) in store.simulated_tables() {
            let snapshot = &mut keyframe.tables[number];
            let set = &self.sets[number];
            let mirror = &mut self.mirrors[number];
            snapshot.capture(table, mirror, &mut self.pages, set.extent(), &now.env.pool);
        }
        let tick = now.clock.tick;
        keyframe.tick = tick;
        now.sim.capture(tick, &mut keyframe.sim);
        keyframe.sim_hash = is_hashed.then(|| now.sim.hash(tick, now.env.registry));
    }
}
