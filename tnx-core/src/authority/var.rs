//! One value that the authority sets.

use std::fmt;
use std::ops::Deref;

use super::fields::{SyncKind, Synced, decode_all};
use crate::Result;
use crate::construct::{Data, Reader, Spelling};
use crate::digest::hash_words;

/// A construct's field that the authority sets, and that every peer reads. It dereferences to the
/// committed value, which is simulation state.
pub struct SyncVar<T> {
    committed: T,
    staged: Option<T>,
    sent: Sent,
}

/// The last value that went into a record, which may not be committed yet.
#[derive(Clone, Copy, PartialEq)]
enum Sent {
    Nothing,
    Hash(u64),
    Unknown,
}

impl<T> SyncVar<T> {
    /// One that starts with `value` committed.
    pub const fn new(value: T) -> Self {
        Self {
            committed: value,
            staged: None,
            sent: Sent::Nothing,
        }
    }

    /// The committed value.
    pub const fn get(&self) -> &T {
        &self.committed
    }

    /// Stages a value, in place of any that is staged. Every peer commits it as the next tick
    /// starts, and until then reads the old one.
    ///
    /// Only the authority's call counts. On a client and in a replay, the value is dropped.
    pub fn set(&mut self, value: T) {
        self.staged = Some(value);
    }
}

#[doc(hidden)]
impl<T: Data> SyncVar<T> {
    pub fn spell(out: &mut Spelling) {
        out.list("SyncVar<", &[T::spell], ">");
    }

    pub fn encode(&self, words: &mut Vec<u32>) {
        self.committed.encode(words);
    }

    pub fn decode(&mut self, reader: &mut Reader<'_>) -> Option<()> {
        T::decode(reader).map(|value| self.committed = value)
    }
}

impl<T: Data> Synced for SyncVar<T> {
    fn dirt(&self) -> Option<SyncKind> {
        self.staged.as_ref().map(|_| SyncKind::Var)
    }

    fn capture(&mut self, send: &mut dyn FnMut(&[u32]) -> bool) {
        let Some(value) = self.staged.take() else {
            return;
        };
        let (mut new, mut committed) = (Vec::new(), Vec::new());
        value.encode(&mut new);
        self.committed.encode(&mut committed);
        let sent = Sent::Hash(hash_words(&new));
        // Equal to the committed value, it may still have to overtake another that is on its way.
        let is_settled = new == committed && [Sent::Nothing, sent].contains(&self.sent);
        if !is_settled && send(&new) {
            self.sent = sent;
        }
    }

    fn discard(&mut self) {
        (self.staged, self.sent) = (None, Sent::Unknown);
    }

    fn acceptor(&self) -> fn(&[u32]) -> bool {
        |change| decode_all::<T>(change).is_some()
    }

    fn commit(&mut self, change: &[u32]) -> Result<()> {
        if let Some(value) = decode_all(change) {
            self.committed = value;
        }
        Ok(())
    }
}

impl<T: Data> Default for SyncVar<T> {
    fn default() -> Self {
        Self::new(T::blank())
    }
}

impl<T> From<T> for SyncVar<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> Deref for SyncVar<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.committed
    }
}

/// Only the committed value, as a tick may format it.
impl<T: fmt::Debug> fmt::Debug for SyncVar<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.committed.fmt(formatter)
    }
}
