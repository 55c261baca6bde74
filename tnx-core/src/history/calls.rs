//! History's part between two steps, where it keeps the calls that a replay must repeat.

use super::journal::Journal;
use super::{Call, History};
use crate::schema::AccessPhase;
use crate::sim::{Clock, SimView};
use crate::storage::Store;

impl History {
    /// Whether calls are being kept now. Before the first keyframe there is no need.
    #[inline]
    pub fn keeps_calls(&self, clock: &Clock) -> bool {
        clock.access == AccessPhase::Between
            && !self.is_replaying()
            && !self.keyframes.is_empty()
            && !self.journal.paused
            && !self.is_opaque(clock.tick)
    }

    /// The journal, if calls are being kept now.
    pub fn journal(&mut self, clock: &Clock) -> Option<&mut Journal> {
        self.keeps_calls(clock).then_some(&mut self.journal)
    }

    /// The calls before `tick`.
    pub fn calls_mut(&mut self, tick: u64) -> &mut Vec<Call> {
        &mut self.record_mut(tick).calls
    }

    /// Makes the calls before `tick` unrepeatable: a rollback can reach the ticks on both sides of
    /// them, but no correction can come before them.
    pub fn make_opaque(&mut self, tick: u64) {
        self.record_mut(tick).opaque = true;
    }

    /// Keeps `call` in place of the writes from now until [`Self::end_whole_call`].
    pub fn begin_whole_call(&mut self, call: Call, store: &Store, tick: u64) {
        self.keep_writes(store, tick);
        self.calls_mut(tick).push(call);
        self.journal.paused = true;
    }

    pub fn end_whole_call(&mut self) {
        self.journal.paused = false;
    }

    pub(super) fn keep_writes(&mut self, store: &Store, tick: u64) {
        let at = self.place_of(tick);
        self.journal.keep_writes(store, &mut self.records[at].calls);
    }

    /// Turns all that is being watched into calls, before a step or a replay.
    pub fn close_journal(&mut self, store: &Store, now: SimView<'_>) {
        let is_kept = self.keeps_calls(now.clock);
        let at = self.place_of(now.clock.tick);
        // What nobody will repeat must still leave the journal.
        let calls = if is_kept {
            &mut self.records[at].calls
        } else {
            &mut Vec::new()
        };
        self.journal.close(store, now.sim, calls);
    }
}
