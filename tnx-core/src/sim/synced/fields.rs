//! What the sweep, the capture and the commit ask of a `SyncVar` or a `SyncList`.

use crate::Result;
use crate::schema::{FieldPath, Reader, Spell};

/// Which of the two a field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncKind {
    /// A `SyncVar`.
    Var,
    /// A `SyncList`.
    List,
}

/// A field that changes through records. A change is a run of words that only its type understands.
pub trait Synced {
    /// Its kind, if it holds a staged change.
    fn staged_kind(&self) -> Option<SyncKind>;
    /// Whether it must be captured at once, so that no later tick can take the same item.
    fn is_urgent(&self) -> bool {
        false
    }
    /// Forgets what the last tick's calls have told each other.
    fn begin_tick(&mut self) {}
    /// Gives each staged change.
    fn changes(&self, visit: &mut dyn FnMut(&[u32]));
    /// Gives each staged change to `send`, which says whether it could be sent, and clears it.
    fn capture(&mut self, send: &mut dyn FnMut(&[u32]) -> bool);
    /// Drops what is staged. `pending` are its changes that are still on their way, oldest first.
    fn discard(&mut self, pending: &[&[u32]]);
    /// Its type.
    fn speller(&self) -> Spell;
    /// Appends what is committed.
    fn save(&self, words: &mut Vec<u32>);
    /// Takes back what `save` gave.
    fn load(&mut self, reader: &mut Reader<'_>) -> Option<()>;
    /// What tells whether any words are a change of this type.
    fn acceptor(&self) -> fn(&[u32]) -> bool;
    /// Applies a change that it accepts. It fails only for lack of room.
    fn commit(&mut self, change: &[u32]) -> Result<()>;
}

/// Takes a field's path and the field.
pub type SyncedVisitor<'a> = &'a mut dyn FnMut(&FieldPath<'_>, &mut dyn Synced);

/// The same, to read.
pub type SyncedReader<'a> = &'a mut dyn FnMut(&FieldPath<'_>, &dyn Synced);
