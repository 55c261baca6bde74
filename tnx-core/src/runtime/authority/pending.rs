//! What the authority has decided and no tick has committed yet, as a save carries it.

use crate::Context;
use crate::runtime::parts::Change;

impl Context {
    /// Those changes end to end, in the order in which they would be committed.
    pub(crate) fn pending_changes(&self) -> Vec<u32> {
        let mut changes: Vec<u32> = self.outbox.pending().flatten().copied().collect();
        self.constructs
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
    pub(crate) fn stage_again(&mut self, mut changes: &[u32]) {
        if changes.is_empty() {
            return;
        }
        let tick = self.tick;
        while let Ok(change) = Change::take(&mut changes) {
            if let Change::Spawn { ticket, .. } = change {
                self.outbox.next_ticket = self.outbox.next_ticket.max(ticket.saturating_add(1));
            }
            if let Err(cause) = self.outbox.push(change, Vec::new(), tick) {
                tracing::warn!("a change in the save is dropped: {cause}");
            }
        }
        self.send_record();
        self.discard_staged_fields();
    }
}
