//! Events: emitted in one tick, readable until the end of the next.

use super::Context;
use crate::digest::Digest;
use crate::schema::{Field, Moment, Registered, Registry};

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
    pub words: Vec<u32>,
}

impl EventList {
    pub fn push(&mut self, event: &[u32]) {
        self.count += 1;
        self.words.extend_from_slice(event);
    }

    pub fn clear(&mut self) {
        self.count = 0;
        self.words.clear();
    }

    fn iter<T: Event>(&self) -> impl Iterator<Item = T> {
        (0..self.count).map(|at| T::from_words(at * T::WORDS, &mut |word| self.words[word]))
    }
}

/// The latest tick's events, by the place of their type in the registry.
#[derive(Clone, Debug)]
pub(crate) struct Events {
    /// From simulated entities, and so simulation state.
    pub simulated: Vec<EventList>,
    /// From local entities and Scalar Update. A tick never sees these.
    pub local: Vec<EventList>,
}

impl Events {
    pub fn new(registry: &Registry) -> Self {
        let lists = vec![EventList::default(); registry.events.len()];
        Self {
            simulated: lists.clone(),
            local: lists,
        }
    }

    pub fn clear(&mut self) {
        self.simulated
            .iter_mut()
            .chain(&mut self.local)
            .for_each(EventList::clear);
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
    /// The events of type `T` that the last finished tick emitted, by phase, then by the name of
    /// the entity's type, then in iteration order.
    ///
    /// Outside a tick, those of local entities follow. A tick never sees them.
    pub fn events<T: Event>(&self) -> impl Iterator<Item = T> {
        let at = T::slot().index();
        let local = (self.moment != Moment::Tick).then(|| self.events.local[at].iter());
        self.events.simulated[at]
            .iter()
            .chain(local.into_iter().flatten())
    }
}
