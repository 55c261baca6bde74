//! What is kept of one tick, and of the calls made just before it.

use super::Call;
use crate::present::NoticeList;
use crate::schema::Registry;
use crate::sim::SharedValues;
use crate::sim::orders::Order;
use crate::sim::spatial::Index;
use crate::storage::CommandBuffer;

#[derive(Default)]
pub(crate) struct Record {
    pub tick: u64,
    pub calls: Vec<Call>,
    /// Whether the calls cannot be repeated, so that no replay may cross them.
    pub opaque: bool,
    /// The table and slot of each entity that something other than its own hooks has changed.
    pub touched: Vec<(u32, u32)>,
    /// How many of those the calls touched.
    pub touched_by_calls: usize,
    /// Every player's staged words.
    pub inputs: Vec<u32>,
    pub orders: Vec<Order>,
    /// What hooks read: no waiting values.
    pub shared: SharedValues,
    pub commands: CommandBuffer,
    /// At a boundary, the index that it gave each table.
    pub indices: Vec<Option<Index>>,
    pub shown: Shown,
}

/// What any run of this tick has done outside the simulation, which another must not repeat.
#[derive(Default)]
pub(crate) struct Shown {
    /// The events that stand as predicted.
    pub events: NoticeList,
    /// The source and the kind of each spawn or other change among local entities.
    changes: Vec<(u64, u32)>,
    /// How many of those, at the front, the running tick has made too.
    repeated: usize,
    pub faults: u64,
}

impl Shown {
    pub fn begin_tick(&mut self) {
        self.repeated = 0;
    }

    /// Notes a change, and says whether no earlier run has made it.
    pub fn is_first_time(&mut self, source: u64, kind: u32) -> bool {
        let waiting = &self.changes[self.repeated..];
        let earlier = waiting.iter().position(|change| *change == (source, kind));
        let at = self.repeated + earlier.unwrap_or(waiting.len());
        if earlier.is_none() {
            self.changes.push((source, kind));
        }
        self.changes.swap(self.repeated, at);
        self.repeated += 1;
        earlier.is_none()
    }
}

impl Record {
    pub fn new(registry: &Registry) -> Self {
        Self {
            tick: u64::MAX,
            shared: SharedValues::new(registry),
            ..Self::default()
        }
    }

    /// Becomes the record of a tick that has yet to run. If a rollback has discarded a run of that
    /// tick, what it showed is remembered.
    pub fn open(&mut self, tick: u64) {
        if std::mem::replace(&mut self.tick, tick) != tick {
            self.shown.events.clear();
            self.shown.changes.clear();
            self.shown.faults = 0;
        }
        // One gap with very many calls must not hold its memory for good.
        self.calls.clear();
        self.calls.shrink_to(256);
        self.opaque = false;
        self.touched.clear();
        self.indices.clear();
    }

    /// Lets go of what is large, once no replay can reach it: it stays until the ring comes round.
    pub fn release(&mut self) {
        self.indices.clear();
        self.shared.navigation = None;
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.calls[..])
            + size_of_val(&self.touched[..])
            + self.commands.bytes()
    }
}
