//! Where the calls of a `Context` meet history. Without history, each of these is one branch.

use crate::history::{Call, Elsewhere, History};
use crate::schema::AccessPhase;
use crate::sim::construct::ConstructKey;
use crate::sim::{Entities, SimView};
use crate::storage::{Block, Location};
use crate::{Context, Status};

pub(crate) const NEEDS_HISTORY: &str = "only a world with history gets here";

impl Context {
    pub(crate) fn history_mut(&mut self) -> &mut History {
        self.history.as_mut().expect(NEEDS_HISTORY)
    }

    /// The history, if there is one, and what it works on.
    #[inline(always)]
    pub(crate) fn timeline(&mut self) -> Option<(&mut History, &mut Entities, SimView<'_>)> {
        let now = SimView::new(&self.env, &self.clock, &self.sim);
        Some((self.history.as_mut()?, &mut self.entities, now))
    }

    #[inline(always)]
    pub(crate) fn now(&self) -> SimView<'_> {
        SimView::new(&self.env, &self.clock, &self.sim)
    }

    #[inline(always)]
    pub(crate) fn is_replaying(&self) -> bool {
        self.history.as_deref().is_some_and(History::is_replaying)
    }

    /// Whether a replay is running only the touched entities of a table.
    #[inline(always)]
    pub(crate) fn is_partial(&self, table: usize) -> bool {
        self.history
            .as_ref()
            .is_some_and(|history| history.is_partial(table))
    }

    /// The block and lane that hold a living entity's words, if its table does not.
    #[inline(always)]
    pub(crate) fn elsewhere(&self, at: Location) -> Option<(Elsewhere<'_>, usize)> {
        if self.is_partial(at.table) {
            self.find_elsewhere(at)
        } else {
            None
        }
    }

    #[cold]
    #[inline(never)]
    fn find_elsewhere(&self, at: Location) -> Option<(Elsewhere<'_>, usize)> {
        (self.history.as_ref()?).elsewhere(at, &self.entities.store, self.now())
    }

    /// Comes before any change to the words or flags of the entity at `at`.
    #[inline(always)]
    pub(crate) fn touch(&mut self, at: Location) {
        if self.history.is_some() {
            self.touch_with_history(at);
        }
    }

    #[inline(never)]
    fn touch_with_history(&mut self, at: Location) {
        if let Some((history, entities, now)) = self.timeline() {
            history.touch(at, &mut entities.store, now);
        }
    }

    /// Comes before reading all of a table. A replay could catch up each entity, but slowly.
    #[inline]
    pub(super) fn touch_reading_all(&self, table: usize) {
        if let Some(history) = self
            .history
            .as_ref()
            .filter(|_| self.clock.access == AccessPhase::Tick)
        {
            history.note_scan(table, self.clock.tick);
        }
    }

    /// Comes before writing all of a table.
    pub(crate) fn touch_all(&mut self, table: usize) {
        if let Some((history, entities, now)) = self.timeline() {
            history.touch_all(table, &mut entities.store, now);
        }
    }

    #[inline]
    pub(super) fn keeps_calls(&self) -> bool {
        self.history
            .as_ref()
            .is_some_and(|history| history.keeps_calls(&self.clock))
    }

    /// Keeps a call that has changed simulation state, if it was made between steps.
    #[inline]
    pub(super) fn keep_call(&mut self, call: impl FnOnce() -> Call) {
        if let Some(history) = self
            .history
            .as_mut()
            .filter(|it| it.keeps_calls(&self.clock))
        {
            history.calls_mut(self.clock.tick).push(call());
        }
    }

    /// Does `work`, and keeps `call` in place of the writes that it makes.
    pub(super) fn keep_whole_call(&mut self, call: Option<Call>, work: impl FnOnce(&mut Self)) {
        let (Some(call), Some(history)) = (call.filter(|_| self.keeps_calls()), &mut self.history)
        else {
            return work(self);
        };
        history.begin_whole_call(call, &self.entities.store, self.clock.tick);
        work(self);
        self.history_mut().end_whole_call();
    }

    /// Makes this gap's calls unrepeatable, so that no correction can come before them.
    pub(crate) fn keep_opaque_call(&mut self) {
        if let Some(history) = &mut self.history {
            history.make_opaque(self.clock.tick);
        }
    }

    /// Remembers a construct that is about to be called, or with `created` one that is new.
    pub(crate) fn watch_construct(&mut self, key: ConstructKey, created: bool) {
        if let Some(journal) = self.history.as_mut().and_then(|it| it.journal(&self.clock)) {
            let fields = || self.sim.constructs.fields(key);
            journal.watch_construct(key, || if created { Vec::new() } else { fields() });
        }
    }

    /// Notes that `source` does something of a `kind` to local entities, and says whether to do it:
    /// not if an earlier run of the running tick has.
    pub(crate) fn is_first_time(&mut self, source: u64, kind: u32) -> bool {
        let history = self
            .history
            .as_mut()
            .filter(|_| self.clock.access == AccessPhase::Tick);
        history.is_none_or(|history| history.shown(self.clock.tick).is_first_time(source, kind))
    }

    /// Retracts the events of the ticks that a rollback has discarded and no step has run again.
    pub(crate) fn retract_discarded(&mut self) {
        if let Some(history) = &mut self.history {
            history.settle_from(self.clock.tick, Status::Retracted, &mut self.local.notices);
        }
    }

    /// Starts history afresh, for a world that has become another. What has been shown stands.
    pub(crate) fn forget_history(&mut self) {
        if let Some(history) = &self.history {
            self.restart_history(history.window);
        }
    }

    /// Starts history afresh with a `window` of so many ticks, or with 0 stops keeping any.
    pub(crate) fn restart_history(&mut self, window: u64) {
        if let Some(history) = &mut self.history {
            history.settle_from(0, Status::Confirmed, &mut self.local.notices);
        }
        for table in &mut self.entities.store.tables {
            table.blocks.iter_mut().for_each(Block::renew_for_history);
        }
        self.history = (window > 0)
            .then(|| Box::new(History::new(self.env.registry, window, self.clock.tick)));
    }
}
