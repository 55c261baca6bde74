//! The changes that the authority has staged, from then until no rollback can undo their commit.
//! None of it is simulation state.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use super::record::{MAX_BYTES, MAX_WORDS};
use super::{Change, ConstructName};
use crate::runtime::authority::SyncSweep;
use crate::schema::AccessPhase;
use crate::{Context, EntityId, Order, Result};

/// One column of one entity.
pub(crate) type Cell = (EntityId, usize);

pub(crate) struct Staged {
    words: Box<[u32]>,
    /// The first tick that had not started then. A rollback to an earlier one drops it.
    since: u64,
    is_field: bool,
    written: Vec<(Cell, u32)>,
}

/// A record that has become an order.
struct Sent {
    changes: Vec<Staged>,
    since: u64,
    committed: Option<u64>,
}

impl Sent {
    fn words(&self) -> impl Iterator<Item = &u32> {
        self.changes.iter().flat_map(|change| &change.words)
    }

    fn order(&self) -> Order {
        Order::Record(self.words().flat_map(|word| word.to_le_bytes()).collect())
    }
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub(crate) sweep: SyncSweep,
    /// Whether a sweep has left marks that no capture has taken.
    pub(crate) has_marks: bool,
    /// Whether the last record had no room for a captured change of a `SyncVar` or `SyncList`.
    pub(crate) carries_fields: bool,
    /// Whether a sweep has found what cannot wait for the next regular capture.
    pub(crate) is_urgent: bool,
    /// How many ticks go uncaptured between two captures.
    pub(crate) pause: u64,
    unsent: VecDeque<Staged>,
    unsent_words: usize,
    sent: VecDeque<Sent>,
    /// The latest word of each cell with uncommitted writes, and how many those are.
    ahead: BTreeMap<Cell, (u32, usize)>,
    pub(crate) next_ticket: u64,
    pub(crate) spawned: BTreeMap<u64, EntityId>,
}

impl Outbox {
    /// Queues a change, or says why no record can hold it.
    pub(crate) fn push(
        &mut self,
        change: Change<'_>,
        written: Vec<(Cell, u32)>,
        since: u64,
    ) -> Result<(), String> {
        let words = change.encode();
        if words.len() > MAX_WORDS {
            let bytes = size_of_val(&*words);
            return Err(format!(
                "it takes {bytes} bytes, and a record holds {MAX_BYTES}: split it, as into the items of a `SyncList`"
            ));
        }
        let is_field = matches!(change, Change::Field { .. });
        self.queue(Staged {
            words,
            since,
            is_field,
            written,
        });
        Ok(())
    }

    fn queue(&mut self, change: Staged) {
        self.note_writes(&change);
        self.unsent_words += change.words.len();
        self.unsent.push_back(change);
    }

    fn note_writes(&mut self, change: &Staged) {
        for (cell, word) in &change.written {
            let (latest, count) = self.ahead.entry(*cell).or_default();
            (*latest, *count) = (*word, *count + 1);
        }
    }

    /// The words of each change that is not committed yet, oldest first.
    pub(crate) fn pending(&self) -> impl Iterator<Item = &[u32]> {
        let sent = self.sent.iter().filter(|sent| sent.committed.is_none());
        let changes = sent.flat_map(|sent| &sent.changes).chain(&self.unsent);
        changes.map(|change| &*change.words)
    }

    /// The last of those for each `SyncVar` and `SyncList`.
    pub(crate) fn pending_fields(&self) -> BTreeMap<(ConstructName, u32), &[u32]> {
        let mut last = BTreeMap::new();
        for mut change in self.pending() {
            if let Ok(Change::Field {
                construct,
                field,
                words,
            }) = Change::take(&mut change)
            {
                last.insert((construct, field), words);
            }
        }
        last
    }

    pub(crate) fn unsent_bytes(&self) -> usize {
        self.unsent_words * size_of::<u32>()
    }

    /// Lays the uncommitted writes to an entity over its words.
    pub(crate) fn write_ahead(&self, entity: EntityId, row: &mut [u32]) {
        for ((_, column), (word, _)) in self.ahead.range((entity, 0)..(entity, row.len())) {
            row[*column] = *word;
        }
    }

    /// Notes that `tick` has committed a record, and forgets those from before `horizon`.
    pub(crate) fn settle(&mut self, record: &[u32], tick: u64, horizon: u64) {
        let is_it = |sent: &&mut Sent| sent.committed.is_none() && sent.words().eq(record);
        if let Some(sent) = self.sent.iter_mut().find(is_it) {
            sent.committed = Some(tick);
            for (cell, _) in sent.changes.iter().flat_map(|change| &change.written) {
                if let Entry::Occupied(mut ahead) = self.ahead.entry(*cell) {
                    ahead.get_mut().1 -= 1;
                    if ahead.get().1 == 0 {
                        ahead.remove();
                    }
                }
            }
        }
        self.sent
            .retain(|sent| sent.committed.is_none_or(|tick| tick >= horizon));
    }

    /// Drops all that is on its way.
    pub(crate) fn clear(&mut self) {
        self.unsent.clear();
        self.sent.clear();
        self.ahead.clear();
        (self.unsent_words, self.has_marks, self.carries_fields) = (0, false, false);
    }
}

pub(crate) fn is_record(order: &Order) -> bool {
    matches!(order, Order::Record(_))
}

impl Context {
    /// The first tick that has not started.
    pub(crate) fn coming_tick(&self) -> u64 {
        self.tick + u64::from(self.access != AccessPhase::Between)
    }

    /// Sends the oldest changes, as many as one record holds.
    pub(crate) fn send_record(&mut self) {
        let mut room = MAX_WORDS;
        let fitting = self.outbox.unsent.iter().take_while(|change| {
            let left = room.checked_sub(change.words.len());
            left.map(|left| room = left).is_some()
        });
        let count = fitting.count();
        if count == 0 {
            return;
        }
        let sent = Sent {
            changes: self.outbox.unsent.drain(..count).collect(),
            since: self.coming_tick(),
            committed: None,
        };
        if self.send_order(sent.order()).is_ok() {
            self.outbox.unsent_words -= MAX_WORDS - room;
            self.outbox.sent.push_back(sent);
            self.outbox.carries_fields = self.outbox.unsent.iter().any(|change| change.is_field);
        } else {
            // The queue of orders is full, so a later capture tries again.
            let changes = sent.changes.into_iter().rev();
            changes.for_each(|change| self.outbox.unsent.push_front(change));
        }
    }

    /// For a world that has ended: drops the changes of its entities. Those of constructs stay, as
    /// some outlive it.
    pub(crate) fn forget_staged_entities(&mut self) {
        let (outbox, waiting) = (&mut self.outbox, &mut self.orders.waiting);
        let (mut sent, unsent) = (
            std::mem::take(&mut outbox.sent),
            std::mem::take(&mut outbox.unsent),
        );
        sent.retain(|record| record.committed.is_none() && waiting.contains(&record.order()));
        waiting.retain(|order| !is_record(order));
        outbox.clear();
        outbox.spawned.clear();
        let changes = sent.into_iter().flat_map(|record| record.changes);
        for change in changes.chain(unsent).filter(|change| change.is_field) {
            outbox.queue(change);
        }
    }

    /// Drops all that is staged or on its way, before all state is replaced.
    pub(crate) fn forget_staged(&mut self) {
        self.outbox.clear();
        self.outbox.spawned.clear();
        self.orders.waiting.retain(|order| !is_record(order));
        self.discard_staged_fields();
    }

    /// After a rollback: what was on its way at this tick is so again, and all later is dropped.
    pub(crate) fn rewind_staged(&mut self) {
        let (tick, outbox) = (self.tick, &mut self.outbox);
        let (sent, unsent) = (
            std::mem::take(&mut outbox.sent),
            std::mem::take(&mut outbox.unsent),
        );
        let mut spawned = std::mem::take(&mut outbox.spawned);
        spawned.retain(|_, entity| self.locate_any(*entity).is_ok());
        self.forget_staged();
        self.outbox.spawned = spawned;

        let mut returned = Vec::new();
        for mut record in sent {
            if record.since > tick {
                returned.extend(record.changes);
                continue;
            }
            record.committed.take_if(|committed| *committed >= tick);
            if record.committed.is_none() {
                let changes = record.changes.iter();
                changes.for_each(|change| self.outbox.note_writes(change));
                self.orders.waiting.push_back(record.order());
            }
            self.outbox.sent.push_back(record);
        }
        let changes = returned.into_iter().chain(unsent);
        changes
            .filter(|change| change.since <= tick)
            .for_each(|change| self.outbox.queue(change));
        self.discard_staged_fields();
    }
}
