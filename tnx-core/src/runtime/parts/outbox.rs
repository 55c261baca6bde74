//! The changes that the authority has staged, from then until no rollback can undo their commit.
//! None of it is simulation state.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use super::record::MAX_BYTES;
use super::{Change, ConstructName, MAX_WORDS, SyncSweep};
use crate::EntityId;
use crate::schema::Reader;
use crate::sim::orders::Order;

/// One column of one entity.
pub(crate) type Cell = (EntityId, usize);

pub(crate) struct Staged {
    pub words: Box<[u32]>,
    /// The first tick that had not started then. A rollback to an earlier one drops it.
    pub since: u64,
    pub is_field: bool,
    written: Vec<(Cell, u32)>,
}

/// A record that has become an order.
pub(crate) struct Sent {
    pub changes: Vec<Staged>,
    pub since: u64,
    pub committed: Option<u64>,
}

impl Sent {
    fn words(&self) -> impl Iterator<Item = &u32> {
        self.changes.iter().flat_map(|change| &change.words)
    }

    pub(crate) fn order(&self) -> Order {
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
    pub unsent: VecDeque<Staged>,
    pub unsent_words: usize,
    pub sent: VecDeque<Sent>,
    /// The latest word of each cell with uncommitted writes, and how many those are.
    ahead: BTreeMap<Cell, (u32, usize)>,
    pub(crate) next_ticket: u64,
    pub(crate) spawned: BTreeMap<u64, EntityId>,
}

impl Outbox {
    /// Queues a change, or says why no record can hold it.
    pub(crate) fn push(
        &mut self,
        subject: &dyn std::fmt::Display,
        change: Change<'_>,
        written: Vec<(Cell, u32)>,
        since: u64,
    ) -> crate::Result<()> {
        let words = change.encode();
        if words.len() > MAX_WORDS {
            let bytes = size_of_val(&*words);
            let what = format!("the {bytes} bytes of `{subject}` in a record");
            let advice = "split it, as into the items of a `SyncList`";
            return Err(crate::Error::overflow(what, MAX_BYTES, advice));
        }
        self.queue(Staged {
            words,
            since,
            is_field: matches!(change, Change::Field { .. }),
            written,
        });
        Ok(())
    }

    pub(crate) fn queue(&mut self, change: Staged) {
        self.note_writes(&change);
        self.unsent_words += change.words.len();
        self.unsent.push_back(change);
    }

    pub(crate) fn note_writes(&mut self, change: &Staged) {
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

    /// Those of each `SyncVar` and `SyncList`.
    pub(crate) fn pending_fields(&self) -> BTreeMap<(ConstructName, u32), Vec<&[u32]>> {
        let mut fields: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for change in self.pending() {
            if let Ok(Change::Field {
                construct,
                field,
                words,
            }) = Change::take(&mut Reader::new(change))
            {
                fields.entry((construct, field)).or_default().push(words);
            }
        }
        fields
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
