//! The calls that emit and read events.

use crate::history::Call;
use crate::schema::{AccessPhase, encode_field};
use crate::sim::{EventList, Period};
use crate::{Context, Event, Notice, Status};

impl Context {
    /// Emits an event, which [`events`](Self::events) lists until the end of the next tick: from
    /// the end of this one, or between steps at once.
    pub fn emit<T: Event>(&mut self, event: T) {
        let kind = T::slot().index();
        let mut words = std::mem::take(&mut self.local.encoded);
        words.clear();
        encode_field(&event, &mut words);
        match self.clock.access {
            AccessPhase::Tick => self.local.pending_events[kind].push(&words),
            access => self.emit_final(kind, &words, access == AccessPhase::Between),
        }
        self.keep_call(|| Call::Emit {
            kind,
            words: words[..].into(),
        });
        self.local.encoded = words;
    }

    /// Emits an event that does not come from a tick's simulation, so that no replay can undo it.
    pub(super) fn emit_final(&mut self, kind: usize, words: &[u32], simulated: bool) {
        let lists = if simulated {
            &mut self.sim.events
        } else {
            &mut self.local.events
        };
        lists[kind].push(words);
        self.local
            .notices
            .present_final(self.clock.tick, kind, words);
    }

    /// The events of type `T` that the last finished tick emitted: the entities' by phase, by the
    /// name of their type and in iteration order, then the constructs'.
    ///
    /// `physics_step` gets those of each tick since its last run, oldest first. A frame gets those
    /// since the last frame, each once. Outside a tick, local events are listed too.
    pub fn events<T: Event>(&self) -> impl Iterator<Item = T> + use<T> {
        let at = T::slot().index();
        let latest = Some(&self.sim.events[at]);
        let lists = match self.clock.period {
            Period::Frame if !self.runs_on_every_peer() => [None, None],
            Period::PhysicsStep => [Some(&self.sim.backlog.events[at]), latest],
            _ => [
                latest,
                (!self.runs_on_every_peer()).then(|| &self.local.events[at]),
            ],
        };
        let told = if lists[0].is_none() {
            self.notices()
        } else {
            Vec::new()
        };
        let told = told
            .into_iter()
            .filter(|notice| notice.status == Status::Predicted);
        let lists = lists.map(|list| list.map(EventList::iter));
        (lists.into_iter().flatten().flatten()).chain(told.map(|notice| notice.event))
    }

    /// What has become of events of type `T` between the latest Scalar Update and the one before:
    /// the road from the simulation to sound and UI. A tick gets none.
    pub fn notices<T: Event>(&self) -> Vec<Notice<T>> {
        match self.runs_on_every_peer() {
            true => Vec::new(),
            false => self.local.notices.current(),
        }
    }
}
