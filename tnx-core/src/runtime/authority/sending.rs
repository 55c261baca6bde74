//! What the authority has decided and no tick has committed yet: how it is sent, saved and rolled back.

use crate::Context;
use crate::runtime::parts::{Change, MAX_WORDS, Sent, is_record};
use crate::schema::{AccessPhase, Reader};

impl Context {
    /// Those changes end to end, in the order in which they would be committed.
    pub(crate) fn pending_changes(&self) -> Vec<u32> {
        let mut changes: Vec<u32> = self.ingress.outbox.pending().flatten().copied().collect();
        self.sim
            .constructs
            .read_networked(&mut |construct, field, _, synced| {
                synced.changes(&mut |words| {
                    let change = Change::Field {
                        construct,
                        field,
                        words,
                    };
                    changes.extend(change.encode());
                });
            });
        changes
    }

    /// Stages what [`Self::pending_changes`] gave, for the next tick to commit.
    pub(crate) fn stage_again(&mut self, changes: &[u32]) {
        if changes.is_empty() {
            return;
        }
        let outbox = &mut self.ingress.outbox;
        let mut changes = Reader::new(changes);
        while let Ok(change) = Change::take(&mut changes) {
            if let Change::Spawn { ticket, .. } = change {
                outbox.next_ticket = outbox.next_ticket.max(ticket.saturating_add(1));
            }
            if let Err(cause) = outbox.push(&"a saved value", change, Vec::new(), self.clock.tick) {
                tracing::warn!("a change in the save is dropped: {cause}");
            }
        }
        self.send_record();
        self.discard_staged_fields();
    }

    /// The first tick that has not started.
    pub(super) fn coming_tick(&self) -> u64 {
        self.clock.tick + u64::from(self.clock.access != AccessPhase::Between)
    }

    /// Sends the oldest changes, as many as one record holds.
    pub(super) fn send_record(&mut self) {
        debug_assert!(!self.is_replaying(), "a replay drops what it stages");
        let mut room = MAX_WORDS;
        let fitting = self.ingress.outbox.unsent.iter().take_while(|change| {
            let left = room.checked_sub(change.words.len());
            left.map(|left| room = left).is_some()
        });
        let count = fitting.count();
        if count == 0 {
            return;
        }
        let sent = Sent {
            changes: self.ingress.outbox.unsent.drain(..count).collect(),
            since: self.coming_tick(),
            committed: None,
        };
        if self.send_order(sent.order()).is_ok() {
            let outbox = &mut self.ingress.outbox;
            outbox.unsent_words -= MAX_WORDS - room;
            outbox.sent.push_back(sent);
            outbox.carries_fields = outbox.unsent.iter().any(|change| change.is_field);
        } else {
            // The queue of orders is full, so a later capture tries again.
            let changes = sent.changes.into_iter().rev();
            changes.for_each(|change| self.ingress.outbox.unsent.push_front(change));
        }
    }

    /// For a world that has ended: drops the changes of its entities. Those of constructs stay, as
    /// some outlive it.
    pub(crate) fn forget_staged_entities(&mut self) {
        let outbox = &mut self.ingress.outbox;
        let waiting = &mut self.ingress.orders.waiting;
        let mut sent = std::mem::take(&mut outbox.sent);
        let unsent = std::mem::take(&mut outbox.unsent);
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
        self.ingress.outbox.clear();
        self.ingress.outbox.spawned.clear();
        self.ingress
            .orders
            .waiting
            .retain(|order| !is_record(order));
        self.discard_staged_fields();
    }

    /// After a rollback: what was on its way at this tick is so again, and all later is dropped.
    pub(crate) fn rewind_staged(&mut self) {
        let tick = self.clock.tick;
        let outbox = &mut self.ingress.outbox;
        let sent = std::mem::take(&mut outbox.sent);
        let unsent = std::mem::take(&mut outbox.unsent);
        let mut spawned = std::mem::take(&mut outbox.spawned);
        spawned.retain(|_, entity| self.entities.locate_any(*entity).is_ok());
        self.forget_staged();
        self.ingress.outbox.spawned = spawned;

        let mut returned = Vec::new();
        for mut record in sent {
            if record.since > tick {
                returned.extend(record.changes);
                continue;
            }
            record.committed.take_if(|committed| *committed >= tick);
            if record.committed.is_none() {
                let changes = record.changes.iter();
                changes.for_each(|change| self.ingress.outbox.note_writes(change));
                self.ingress.orders.waiting.push_back(record.order());
            }
            self.ingress.outbox.sent.push_back(record);
        }
        let changes = returned.into_iter().chain(unsent);
        changes
            .filter(|change| change.since <= tick)
            .for_each(|change| self.ingress.outbox.queue(change));
        self.discard_staged_fields();
    }
}
