//! Events: emitted in one tick, readable until the end of the next.

use std::sync::Arc;

use crate::Event;
use crate::base::digest::Digest;
use crate::schema::{Registry, encode_field};

/// Events of one type, in the order in which they were emitted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct EventList {
    /// Kept apart from the words, as an event may have none.
    pub count: usize,
    /// Shared with iterators, so that a loop over events may change the world.
    pub words: Arc<Vec<u32>>,
}

impl EventList {
    pub fn one_for_each_type(registry: &Registry) -> Vec<Self> {
        vec![Self::default(); registry.events.len()]
    }

    pub fn push_value<T: Event>(&mut self, event: &T) {
        self.count += 1;
        encode_field(event, Arc::make_mut(&mut self.words));
    }

    pub fn push(&mut self, event: &[u32]) {
        self.count += 1;
        Arc::make_mut(&mut self.words).extend_from_slice(event);
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.count) > 0 {
            Arc::make_mut(&mut self.words).clear();
        }
    }

    /// Makes `lists` equal `others`, in their own memory.
    pub fn copy_all(lists: &mut [Self], others: &[Self]) {
        for (list, other) in lists.iter_mut().zip(others) {
            list.clear();
            list.append(other);
        }
    }

    /// An empty list leaves no trace.
    pub fn hash_into(&self, key: u32, digest: &mut Digest) {
        if self.count > 0 {
            digest.add(u64::from(key) << 32 | self.count as u64);
            digest.add_words(&self.words);
        }
    }

    pub fn append(&mut self, other: &Self) {
        if other.count > 0 {
            self.count += other.count;
            Arc::make_mut(&mut self.words).extend_from_slice(&other.words);
        }
    }

    pub fn iter<T: Event>(&self) -> impl Iterator<Item = T> + use<T> {
        let words = Arc::clone(&self.words);
        (0..self.count).map(move |at| T::from_words(at * T::WORDS, &mut |word| words[word]))
    }
}
