//! Events: emitted in one tick, readable until the end of the next.

use std::sync::Arc;

use crate::base::digest::Digest;
use crate::history::Call;
use crate::present::Status;
use crate::runtime::{Context, Period};
use crate::schema::{AccessPhase, Field, Registered, Registry, encode_field};

/// A type declared with `#[event]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    note = "put `#[event]` on the type"
)]
pub trait Event: Field + Registered {}

/// Events of one type, in the order in which they were emitted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct EventList {
    /// Kept apart from the words, as an event may have none.
    pub count: usize,
    /// Shared with iterators, so that a loop over events may change the world.
    pub words: Arc<Vec<u32>>,
}

impl EventList {
    pub fn push(&mut self, event: &[u32]) {
        self.count += 1;
        Arc::make_mut(&mut self.words).extend_from_slice(event);
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.count) > 0 {
            Arc::make_mut(&mut self.words).clear();
        }
    }

    /// Becomes `other`, in its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.clear();
        self.append(other);
    }

    pub fn append(&mut self, other: &Self) {
        if other.count > 0 {
            self.count += other.count;
            Arc::make_mut(&mut self.words).extend_from_slice(&other.words);
        }
    }

    fn iter<T: Event>(&self) -> impl Iterator<Item = T> + use<T> {
        let words = Arc::clone(&self.words);
        (0..self.count).map(move |at| T::from_words(at * T::WORDS, &mut |word| words[word]))
    }
}

/// The latest tick's events, by the place of their type in the registry.
#[derive(Clone, Debug)]
pub(crate) struct Events {
    /// From simulated entities, and so simulation state.
    pub simulated: Vec<EventList>,
    /// From local entities and Scalar Update. A tick never sees these.
    pub local: Vec<EventList>,
    /// From constructs and the record, in the running tick.
    pub pending: Vec<EventList>,
}

impl Events {
    pub fn new(registry: &Registry) -> Self {
        let lists = vec![EventList::default(); registry.events.len()];
        Self {
            simulated: lists.clone(),
            pending: lists.clone(),
            local: lists,
        }
    }

    pub fn clear(&mut self) {
        self.simulated
            .iter_mut()
            .chain(&mut self.local)
            .for_each(EventList::clear);
    }

    /// Adds the constructs' events after the entities'.
    pub fn deliver_pending(&mut self) {
        for (list, pending) in self.simulated.iter_mut().zip(&mut self.pending) {
            list.append(pending);
            pending.clear();
        }
    }

    pub fn hash_into(&self, registry: &Registry, digest: &mut Digest) {
        for (list, (declared, _)) in self.simulated.iter().zip(&registry.events) {
            if list.count > 0 {
                digest.add(u64::from(declared.key) << 32 | list.count as u64);
                digest.add_words(&list.words);
            }
        }
    }
}

impl Context {
    /// Emits an event, which [`events`](Self::events) lists until the end of the next tick: from
    /// the end of this one, or between steps at once.
    pub fn emit<T: Event>(&mut self, event: T) {
        let (kind, mut words) = (T::slot().index(), std::mem::take(&mut self.encoded));
        words.clear();
        encode_field(&event, &mut words);
        match self.access {
            AccessPhase::Tick => self.events.pending[kind].push(&words),
            access => self.emit_final(kind, &words, access == AccessPhase::Between),
        }
        self.keep_call(|_| Call::Emit {
            kind,
            words: words[..].into(),
        });
        self.encoded = words;
    }

    /// Emits an event that does not come from a tick's simulation, so that no replay can undo it.
    pub(crate) fn emit_final(&mut self, kind: usize, words: &[u32], simulated: bool) {
        let lists = if simulated {
            &mut self.events.simulated
        } else {
            &mut self.events.local
        };
        lists[kind].push(words);
        self.notices.present_final(self.tick, kind, words);
    }

    /// The simulated events of each tick since the last physics step, oldest first.
    pub(crate) fn events_of_step<T: Event>(&self) -> impl Iterator<Item = T> + use<T> {
        let at = T::slot().index();
        (self.backlog.events[at].iter()).chain(self.events.simulated[at].iter())
    }

    /// The events of type `T` that the last finished tick emitted: the entities' by phase, by the
    /// name of their type and in iteration order, then the constructs'.
    ///
    /// `physics_step` gets those of each tick since its last run, oldest first. A frame gets those
    /// since the last frame, each once. Outside a tick, local events are listed too.
    pub fn events<T: Event>(&self) -> impl Iterator<Item = T> + use<T> {
        let at = T::slot().index();
        let latest = Some(&self.events.simulated[at]);
        let lists = match self.period {
            Period::Frame if !self.runs_on_every_peer() => [None, None],
            Period::PhysicsStep => [Some(&self.backlog.events[at]), latest],
            _ => [
                latest,
                (!self.runs_on_every_peer()).then(|| &self.events.local[at]),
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
}
