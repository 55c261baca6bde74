//! What is kept of one tick, and of the calls made just before it.

use super::journal::Call;
use crate::schema::Registry;
use crate::spatial::Index;
use crate::sweep::CommandBuffer;
use crate::world::{NoticeList, SharedValues};
use crate::{EntityId, Order};

pub(super) struct Record {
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
pub(super) struct Shown {
    /// The events that stand as predicted.
    pub events: NoticeList,
    /// Each local entity, and who spawned it.
    spawns: Vec<(u64, EntityId)>,
    /// How many of those, at the front, the running tick has spawned too.
    repeated: usize,
    pub faults: u64,
}

impl Shown {
    pub fn begin_tick(&mut self) {
        self.repeated = 0;
    }

    /// The entity of type `key` that `spawner` got in an earlier run, if it has not had it yet.
    pub fn repeat_spawn(&mut self, spawner: u64, key: u32) -> Option<EntityId> {
        let waiting = &mut self.spawns[self.repeated..];
        let at = waiting
            .iter()
            .position(|(by, entity)| *by == spawner && entity.key == key)?;
        waiting.swap(0, at);
        self.repeated += 1;
        Some(waiting[0].1)
    }

    pub fn add_spawn(&mut self, spawner: u64, entity: EntityId) {
        self.spawns.push((spawner, entity));
        let last = self.spawns.len() - 1;
        self.spawns.swap(self.repeated, last);
        self.repeated += 1;
    }
}

impl Record {
    pub fn new(registry: &Registry) -> Self {
        Self {
            tick: u64::MAX,
            calls: Vec::new(),
            opaque: false,
            touched: Vec::new(),
            touched_by_calls: 0,
            inputs: Vec::new(),
            orders: Vec::new(),
            shared: SharedValues::new(registry),
            commands: CommandBuffer::default(),
            indices: Vec::new(),
            shown: Shown::default(),
        }
    }

    /// Becomes the record of a tick that has yet to run. If a rollback has discarded a run of that
    /// tick, what it showed is remembered.
    pub fn open(&mut self, tick: u64) {
        if std::mem::replace(&mut self.tick, tick) != tick {
            self.shown.events.clear();
            self.shown.spawns.clear();
            self.shown.faults = 0;
        }
        // One gap with very many calls must not hold its memory for good.
        self.calls.clear();
        self.calls.shrink_to(256);
        self.opaque = false;
        self.touched.clear();
        self.indices.clear();
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.calls[..])
            + size_of_val(&self.touched[..])
            + self.commands.bytes()
    }
}
