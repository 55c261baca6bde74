//! A list that the authority edits. Each item has a number, so that an edit finds the item that it
//! was meant for, whatever has been committed before it.

use std::collections::BTreeSet;

use smart_default::SmartDefault;

use super::{SyncKind, Synced};
use crate::schema::{Data, Reader, Spell, Spelling, decode_all, encoded};
use crate::{Error, Result};

/// The most items that edits may bring a list to.
const MAX_ITEMS: usize = 1 << 20;

/// A construct's list that the authority edits, and that every peer reads. It dereferences to the
/// committed items, which are simulation state.
///
/// An edit only stages, as [`SyncVar::update`](crate::SyncVar::update) does, and travels by itself. An
/// index names the item that is committed there now: earlier staged edits do not shift it.
#[derive(SmartDefault, derive_more::Debug, derive_more::Deref)]
// Only the committed items, as a tick may format them.
#[debug("{items:?}")]
pub struct SyncList<T> {
    #[deref(forward)]
    items: Vec<T>,
    /// The number of each item.
    numbers: Vec<u32>,
    next_number: u32,
    staged: Vec<Edit<T>>,
    /// The numbers of the items removed since this tick began, on which every peer agrees.
    taken: BTreeSet<u32>,
}

/// An item's number, and its index when the edit was staged.
type Place = (u32, u32);

enum Edit<T> {
    Push(T),
    Insert(Place, T),
    Set(Place, T),
    Remove(Place),
    Clear,
}

impl<T: Data> Edit<T> {
    fn encode(&self, words: &mut Vec<u32>) {
        let (tag, place, item) = match self {
            Self::Push(item) => (0, None, Some(item)),
            Self::Insert(place, item) => (1, Some(place), Some(item)),
            Self::Set(place, item) => (2, Some(place), Some(item)),
            Self::Remove(place) => (3, Some(place), None),
            Self::Clear => (4, None, None),
        };
        words.push(tag);
        place.into_iter().for_each(|place| place.encode(words));
        item.into_iter().for_each(|item| item.encode(words));
    }

    fn decode(words: &[u32]) -> Option<Self> {
        Some(match *words {
            [0, ref item @ ..] => Self::Push(decode_all(item)?),
            [1, number, index, ref item @ ..] => Self::Insert((number, index), decode_all(item)?),
            [2, number, index, ref item @ ..] => Self::Set((number, index), decode_all(item)?),
            [3, number, index] => Self::Remove((number, index)),
            [4] => Self::Clear,
            _ => return None,
        })
    }
}

impl<T> SyncList<T> {
    /// An empty list.
    pub const fn new() -> Self {
        Self {
            items: Vec::new(),
            numbers: Vec::new(),
            next_number: 0,
            staged: Vec::new(),
            taken: BTreeSet::new(),
        }
    }

    /// Stages adding an item at the end.
    pub fn push(&mut self, item: T) {
        self.staged.push(Edit::Push(item));
    }

    /// Stages adding an item before the one at `index`, or with the list's length at the end.
    ///
    /// # Errors
    ///
    /// If `index` is past the committed length.
    pub fn insert(&mut self, index: usize, item: T) -> Result<()> {
        let edit = if index == self.items.len() {
            Edit::Push(item)
        } else {
            Edit::Insert(self.place(index)?, item)
        };
        self.staged.push(edit);
        Ok(())
    }

    /// Stages replacing the item at `index`.
    ///
    /// # Errors
    ///
    /// If no item is committed there, or it has just been removed.
    pub fn set(&mut self, index: usize, item: T) -> Result<()> {
        self.staged.push(Edit::Set(self.untaken(index)?, item));
        Ok(())
    }

    /// Stages removing the item at `index`, which stays in view until the next tick.
    ///
    /// # Errors
    ///
    /// If no item is committed there, or it has just been removed. So of two who take one item, only
    /// the first gets `Ok`.
    pub fn remove(&mut self, index: usize) -> Result<()> {
        let place = self.untaken(index)?;
        self.taken.insert(place.0);
        self.staged.push(Edit::Remove(place));
        Ok(())
    }

    /// Stages removing each committed item that `keep` refuses. It skips those just removed.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let first = self.staged.len();
        for (place, item) in self.numbers.iter().copied().zip(0..).zip(&self.items) {
            if !self.taken.contains(&place.0) && !keep(item) {
                self.taken.insert(place.0);
                self.staged.push(Edit::Remove(place));
            }
        }
        // From the back, each is still at its index.
        self.staged[first..].reverse();
    }

    /// Stages removing every item, those staged so far included.
    pub fn clear(&mut self) {
        self.taken.extend(&self.numbers);
        self.staged.clear();
        self.staged.push(Edit::Clear);
    }

    fn untaken(&self, index: usize) -> Result<Place> {
        let place = self.place(index)?;
        match self.taken.contains(&place.0) {
            true => Err(Error::NoItem(index)),
            false => Ok(place),
        }
    }

    fn place(&self, index: usize) -> Result<Place> {
        let number = self.numbers.get(index).ok_or(Error::NoItem(index))?;
        Ok((*number, index as u32))
    }

    fn find(&self, (number, index): Place) -> Option<usize> {
        if self.numbers.get(index as usize) == Some(&number) {
            return Some(index as usize);
        }
        self.numbers.iter().position(|other| *other == number)
    }

    fn add(&mut self, index: usize, item: T) {
        self.items.insert(index, item);
        self.numbers.insert(index, self.next_number);
        self.next_number = self.next_number.wrapping_add(1);
    }
}

#[doc(hidden)]
impl<T: Data> SyncList<T> {
    pub fn spell(out: &mut Spelling) {
        out.list("SyncList<", &[T::spell], ">");
    }

    pub fn encode(&self, words: &mut Vec<u32>) {
        self.items.encode(words);
        words.extend(&self.numbers);
        words.push(self.next_number);
    }

    pub fn decode(&mut self, reader: &mut Reader<'_>) -> Option<()> {
        let items = Vec::<T>::decode(reader)?;
        let numbers = reader.take(items.len())?;
        let next = reader.word()?;
        numbers.clone_into(&mut self.numbers);
        (self.items, self.next_number) = (items, next);
        Some(())
    }
}

impl<T: Data> Synced for SyncList<T> {
    fn staged_kind(&self) -> Option<SyncKind> {
        (!self.staged.is_empty()).then_some(SyncKind::List)
    }

    fn is_urgent(&self) -> bool {
        !self.taken.is_empty() && !self.staged.is_empty()
    }

    fn begin_tick(&mut self) {
        self.taken.clear();
    }

    fn changes(&self, visit: &mut dyn FnMut(&[u32])) {
        let mut words = Vec::new();
        for edit in &self.staged {
            words.clear();
            edit.encode(&mut words);
            visit(&words);
        }
    }

    fn capture(&mut self, send: &mut dyn FnMut(&[u32]) -> bool) {
        self.changes(&mut |words| _ = send(words));
        self.staged.clear();
    }

    fn discard(&mut self, pending: &[&[u32]]) {
        self.staged.clear();
        self.taken.clear();
        for change in pending {
            match Edit::<T>::decode(change) {
                Some(Edit::Remove((number, _))) => _ = self.taken.insert(number),
                Some(Edit::Clear) => self.taken.extend(&self.numbers),
                _ => {}
            }
        }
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
        |change| match Edit::<T>::decode(change) {
            // Inside the list, an item lies one level deeper than it does in an edit.
            Some(Edit::Push(item) | Edit::Insert(_, item) | Edit::Set(_, item)) => {
                decode_all::<Option<T>>(&encoded(&Some(item))).is_some()
            }
            other => other.is_some(),
        }
    }

    fn commit(&mut self, change: &[u32]) -> Result<()> {
        let len = self.items.len();
        match Edit::decode(change) {
            Some(Edit::Push(_) | Edit::Insert(..)) if len >= MAX_ITEMS => {
                let what = "another item in a `SyncList`";
                return Err(Error::overflow(what, MAX_ITEMS, "it is dropped"));
            }
            Some(Edit::Push(item)) => self.add(len, item),
            Some(Edit::Insert(place, item)) => {
                let index = self.find(place).unwrap_or(len.min(place.1 as usize));
                self.add(index, item);
            }
            Some(Edit::Set(place, item)) => {
                if let Some(index) = self.find(place) {
                    self.items[index] = item;
                }
            }
            Some(Edit::Remove(place)) => {
                if let Some(index) = self.find(place) {
                    self.items.remove(index);
                    self.numbers.remove(index);
                }
            }
            Some(Edit::Clear) => {
                self.items.clear();
                self.numbers.clear();
            }
            None => {}
        }
        Ok(())
    }
}

/// A list that starts with these items committed.
impl<T> FromIterator<T> for SyncList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::new();
        items
            .into_iter()
            .for_each(|item| list.add(list.items.len(), item));
        list
    }
}

impl<'a, T> IntoIterator for &'a SyncList<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}
