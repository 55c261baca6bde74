//! One value that the authority sets.

use super::{SyncKind, Synced};
use crate::Result;
use crate::base::digest::hash_words;
use crate::schema::{Data, Reader, Spell, Spelling, decode_all, encoded};

/// A construct's field that the authority changes, and that every peer reads. It dereferences to the
/// committed value, which is simulation state.
#[derive(derive_more::Debug, derive_more::Deref)]
// Only the committed value, as a tick may format it.
#[debug("{committed:?}")]
pub struct SyncVar<T> {
    #[deref]
    committed: T,
    /// What it will be once all that is staged or on its way is committed. No tick may read it.
    latest: Option<T>,
    is_dirty: bool,
    /// The hash of the last value that went into a record.
    sent: Option<u64>,
}

/// Nothing implements this: it is the advice.
#[diagnostic::on_unimplemented(
    message = "a `SyncVar` has no `set`, as a value made from the committed one would undo the changes on their way",
    label = "write `update(move |value| *value += 1)`, or `update(move |value| *value = new)`"
)]
pub trait Settable {}

impl<T> SyncVar<T> {
    /// One that starts with `value` committed.
    pub const fn new(value: T) -> Self {
        Self {
            committed: value,
            latest: None,
            is_dirty: false,
            sent: None,
        }
    }

    /// The committed value.
    pub const fn get(&self) -> &T {
        &self.committed
    }

    /// Stages a change. `change` gets the value as all earlier changes have left it, committed or not.
    /// Every peer commits the result as the next tick starts, and until then reads the old value.
    ///
    /// Only the authority's call counts. The closure can borrow nothing, so that no tick learns of a
    /// value that only the authority has.
    pub fn update(&mut self, change: impl FnOnce(&mut T) + Send + 'static)
    where
        T: Data,
    {
        let committed = &self.committed;
        let copy = || decode_all(&encoded(committed)).unwrap_or_else(T::blank);
        change(self.latest.get_or_insert_with(copy));
        self.is_dirty = true;
    }

    #[doc(hidden)]
    pub fn set<Value: Settable>(&mut self, _: Value) {}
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
    fn staged_kind(&self) -> Option<SyncKind> {
        self.is_dirty.then_some(SyncKind::Var)
    }

    fn changes(&self, visit: &mut dyn FnMut(&[u32])) {
        let Some(words) = self.latest.as_ref().filter(|_| self.is_dirty).map(encoded) else {
            return;
        };
        let known = (self.sent).unwrap_or_else(|| hash_words(&encoded(&self.committed)));
        if hash_words(&words) != known {
            visit(&words);
        }
    }

    fn capture(&mut self, send: &mut dyn FnMut(&[u32]) -> bool) {
        let mut sent = self.sent;
        self.changes(&mut |words| {
            if send(words) {
                sent = Some(hash_words(words));
            }
        });
        (self.sent, self.is_dirty) = (sent, false);
    }

    fn discard(&mut self, pending: &[&[u32]]) {
        let pending = pending.last().copied();
        self.latest = pending.and_then(decode_all);
        (self.sent, self.is_dirty) = (pending.map(hash_words), false);
    }

    fn speller(&self) -> Spell {
        Self::spell
    }

    fn save(&self, words: &mut Vec<u32>) {
        self.encode(words);
    }

    fn load(&mut self, reader: &mut Reader<'_>) -> Option<()> {
        self.decode(reader)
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
