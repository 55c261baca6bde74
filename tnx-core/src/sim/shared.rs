//! Shared values: what every entity's hook may read. A value never changes within a tick.

use std::collections::VecDeque;
use std::convert::identity;
use std::sync::Arc;

use super::grid::GridSchedule;
use super::navigation::Navigation;
use crate::Shared;
use crate::base::digest::Digest;
use crate::schema::Registry;

/// The longest delay of a shared value, in ticks: eight seconds.
pub const MAX_DELAY: u32 = 4096;

/// One shared value, and those that wait for their delay to pass.
#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub(crate) struct SharedValue {
    pub words: Vec<u32>,
    /// Whether a value has ever been shared. Until then the type leaves no trace in the hash.
    pub used: bool,
    /// The tick from which each waiting value holds, soonest first.
    pub due: VecDeque<u64>,
    /// The words of the waiting values, end to end.
    pub waiting: VecDeque<u32>,
    pub grids: GridSchedule,
}

impl SharedValue {
    /// Makes `value` hold from tick `due`, in place of any other for that tick.
    pub fn schedule(&mut self, due: u64, value: impl FnOnce(&mut dyn FnMut(usize, u32))) {
        self.used = true;
        if self.due.back() != Some(&due) {
            self.due.push_back(due);
            self.waiting
                .resize(self.waiting.len() + self.words.len(), 0);
        }
        let start = self.waiting.len() - self.words.len();
        value(&mut |at, word| self.waiting[start + at] = word);
    }

    pub fn advance(&mut self, tick: u64) {
        self.grids.advance(tick);
        while self.due.pop_front_if(|due| *due <= tick).is_some() {
            let value = self.waiting.drain(..self.words.len());
            self.words
                .iter_mut()
                .zip(value)
                .for_each(|(word, new)| *word = new);
        }
    }
}

/// Every shared value, by the place of its type in the registry.
#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub(crate) struct SharedValues {
    pub values: Vec<SharedValue>,
    /// As hooks read it, once the game has used any of it.
    pub navigation: Option<Arc<Navigation>>,
    /// The same with this tick's changes. Between ticks the two are one.
    pub next_navigation: Option<Arc<Navigation>>,
}

impl SharedValues {
    pub fn new(registry: &Registry) -> Self {
        let values = registry.shared.iter().map(|(_, shape, _)| SharedValue {
            words: shape.default_words(),
            ..SharedValue::default()
        });
        Self {
            values: values.collect(),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn get<T: Shared>(&self) -> T {
        let words = &self.values[T::slot().index()].words[..T::WORDS];
        T::from_words(
            0,
            &mut identity(
                #[inline(always)]
                |at| words[at],
            ),
        )
    }

    /// The bit that stands for navigation in a set of types.
    pub const NAVIGATION: u64 = 1 << 63;

    /// The bit that stands for a type in a set of them. Types beyond 63 share bits.
    #[inline(always)]
    pub fn bit(kind: usize) -> u64 {
        1 << (kind % 63)
    }

    /// Takes on what hooks read of `other`, and returns the bits of the types that this changes.
    pub fn copy_current(&mut self, other: &Self) -> u64 {
        let mut different = 0;
        for (kind, (own, other)) in self.values.iter_mut().zip(&other.values).enumerate() {
            if own.words != other.words || own.grids.current != other.grids.current {
                different |= Self::bit(kind);
                own.words.copy_from_slice(&other.words);
            }
            own.grids.current.clone_from(&other.grids.current);
        }
        if self.navigation != other.navigation {
            different |= Self::NAVIGATION;
        }
        self.navigation.clone_from(&other.navigation);
        different
    }

    /// Becomes `other`, in its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.copy_current(other);
        self.next_navigation.clone_from(&other.next_navigation);
        for (own, other) in self.values.iter_mut().zip(&other.values) {
            own.used = other.used;
            own.due.clone_from(&other.due);
            own.waiting.clone_from(&other.waiting);
            own.grids.waiting.clone_from(&other.grids.waiting);
        }
    }

    /// Brings in the values that hold from `tick`.
    pub fn advance(&mut self, tick: u64) {
        self.values.iter_mut().for_each(|value| value.advance(tick));
        self.navigation.clone_from(&self.next_navigation);
    }

    pub fn hash_into(&self, registry: &Registry, digest: &mut Digest) {
        if let Some(navigation) = &self.next_navigation {
            digest.add(navigation.hash());
        }
        for (value, (declared, ..)) in self.values.iter().zip(&registry.shared) {
            value.grids.hash_into(declared.key, digest);
            if value.used {
                digest.add(u64::from(declared.key) << 32 | value.due.len() as u64);
                digest.add_words(&value.words);
                value.due.iter().for_each(|due| digest.add(*due));
                value
                    .waiting
                    .iter()
                    .for_each(|word| digest.add(u64::from(*word)));
            }
        }
    }
}
