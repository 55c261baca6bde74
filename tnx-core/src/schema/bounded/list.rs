//! A list that is a run of columns.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::lanes::{Isa, Lane, Mask, Varying, Word, blank};
use crate::schema::{Data, Equality, Field, Shape};
use crate::{Error, Result};

/// A list of up to `N` items that can be a component's field. It dereferences to a slice.
///
/// It always takes the columns of `N` items. A widened hook has `len`, `is_empty`, `is_full`, `push`,
/// `pop` and `clear`; for the rest, mark the hook `#[scalar]`.
///
/// ```
/// use tnx_core::ArrayVec;
///
/// let mut laps = ArrayVec::<u32, 2>::new();
/// assert!(laps.push(61) && laps.push(58) && !laps.push(60));
/// assert_eq!(laps.iter().min(), Some(&58));
/// ```
#[derive(Clone, Copy)]
pub struct ArrayVec<T, const N: usize> {
    len: u32,
    /// Those past `len` mean nothing.
    items: [T; N],
}

impl<T: Lane, const N: usize> ArrayVec<T, N> {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        blank()
    }

    /// Whether it has `N` items.
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Adds an item at the end, and says whether there was room.
    #[must_use = "a full list does not take the item"]
    pub fn push(&mut self, item: T) -> bool {
        self.insert(self.len(), item)
    }

    /// Adds an item before the one at `index`, or past the end at the end, and says whether there was
    /// room.
    #[must_use = "a full list does not take the item"]
    pub fn insert(&mut self, index: usize, item: T) -> bool {
        let len = self.len();
        let Some(tail) = self.items.get_mut(index.min(len)..=len) else {
            return false;
        };
        tail.rotate_right(1);
        tail[0] = item;
        self.len += 1;
        true
    }

    /// Takes out the last item.
    pub fn pop(&mut self) -> Option<T> {
        self.remove(self.len().checked_sub(1)?)
    }

    /// Takes out the item at `index`, and keeps the order of the others.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        let item = *self.get(index)?;
        self[index..].rotate_left(1);
        self.len -= 1;
        Some(item)
    }

    /// Keeps the items that `keep` accepts, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        for at in 0..std::mem::take(&mut self.len) as usize {
            if keep(&self.items[at]) {
                self.items[self.len as usize] = self.items[at];
                self.len += 1;
            }
        }
    }

    /// Keeps at most the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len().min(len) as u32;
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

/// An [`ArrayVec`] in every lane.
#[derive(Clone, Copy)]
pub struct ArrayVecLanes<T: Lane, const N: usize, I: Isa> {
    len: Word<I>,
    items: [Varying<T, I>; N],
}

impl<T: Lane, const N: usize> Lane for ArrayVec<T, N> {
    type Lanes<I: Isa> = ArrayVecLanes<T, N, I>;
    const WORDS: usize = 1 + N * T::WORDS;

    #[inline(always)]
    fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
        Self {
            len: word(at).min(N as u32),
            items: Lane::from_words(at + 1, word),
        }
    }

    #[inline(always)]
    fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
        put(at, self.len);
        let end = at + 1 + self.len() * T::WORDS;
        (self.items).to_words(at + 1, &mut |at, word| {
            put(at, if at < end { word } else { 0 })
        });
    }

    #[inline(always)]
    fn splat<I: Isa>(mut self) -> Self::Lanes<I> {
        self.items[self.len as usize..].fill(blank());
        ArrayVecLanes {
            len: Word::splat(self.len),
            items: self.items.splat(),
        }
    }

    #[inline(always)]
    fn extract<I: Isa>(lanes: &Self::Lanes<I>, lane: usize) -> Self {
        Self {
            len: lanes.len.lane(lane).min(N as u32),
            items: <[T; N]>::extract(&lanes.items, lane),
        }
    }

    #[inline(always)]
    fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Self::Lanes<I> {
        ArrayVecLanes {
            len: word(at),
            items: <[T; N]>::load(at + 1, word),
        }
    }

    #[inline(always)]
    fn zip<I: Isa>(
        a: &Self::Lanes<I>,
        b: &Self::Lanes<I>,
        at: usize,
        f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
    ) -> Self::Lanes<I> {
        ArrayVecLanes {
            len: f(at, a.len, b.len),
            items: <[T; N]>::zip(&a.items, &b.items, at + 1, f),
        }
    }
}

type Wide<T, const N: usize, I> = Varying<ArrayVec<T, N>, I>;

/// The forms that widened code calls.
#[doc(hidden)]
impl<T: Lane, const N: usize> ArrayVec<T, N> {
    #[inline(always)]
    pub fn __wide_len<I: Isa>(self, _: Mask<I>, this: &mut Wide<T, N, I>) -> Varying<usize, I> {
        Varying([this.0.len, Word::zero()])
    }

    #[inline(always)]
    pub fn __wide_is_empty<I: Isa>(self, _: Mask<I>, this: &mut Wide<T, N, I>) -> Varying<bool, I> {
        Varying(this.0.len.is_zero())
    }

    #[inline(always)]
    pub fn __wide_is_full<I: Isa>(self, _: Mask<I>, this: &mut Wide<T, N, I>) -> Varying<bool, I> {
        Varying(!this.0.len.less(Word::splat(N as u32)))
    }

    #[inline(always)]
    pub fn __wide_push<I: Isa>(
        self,
        exec: Mask<I>,
        this: &mut Wide<T, N, I>,
        item: Varying<T, I>,
    ) -> Varying<bool, I> {
        let ArrayVecLanes { len, items } = &mut this.0;
        let has_room = exec & len.less(Word::splat(N as u32));
        for (at, slot) in items.iter_mut().enumerate() {
            *slot = Varying::select(exec & len.equals(Word::splat(at as u32)), item, *slot);
        }
        *len = len.wrapping_add(Word::from_mask(has_room));
        Varying(has_room)
    }

    #[inline(always)]
    pub fn __wide_pop<I: Isa>(
        self,
        exec: Mask<I>,
        this: &mut Wide<T, N, I>,
    ) -> Varying<Option<T>, I> {
        let ArrayVecLanes { len, items } = &mut this.0;
        let has_item = exec & len.is_nonzero();
        let mut item = Varying::splat(blank());
        *len = len.wrapping_sub(Word::from_mask(has_item));
        for (at, slot) in items.iter_mut().enumerate() {
            let is_last = has_item & len.equals(Word::splat(at as u32));
            item = Varying::select(is_last, *slot, item);
            *slot = Varying::select(is_last, Varying::splat(blank()), *slot);
        }
        Varying::some_where(has_item, item)
    }

    #[inline(always)]
    pub fn __wide_clear<I: Isa>(self, exec: Mask<I>, this: &mut Wide<T, N, I>) -> Varying<(), I> {
        *this = Varying::select(exec, Varying::splat(Self::new()), *this);
        Varying(())
    }
}

impl<T: Field, const N: usize> Field for ArrayVec<T, N> {
    const SHAPE: &'static Shape = &Shape::List(T::SHAPE, N);
    crate::__leaf_proxy!();
}

impl<T: Field, const N: usize> Data for ArrayVec<T, N> {
    crate::__field_data!();
}

impl<T: Equality, const N: usize> Equality for ArrayVec<T, N> {
    #[inline(always)]
    fn is_by_words() -> bool {
        T::is_by_words()
    }
}

impl<T: Lane, const N: usize> Default for ArrayVec<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Lane, const N: usize> TryFrom<&[T]> for ArrayVec<T, N> {
    type Error = Error;

    fn try_from(items: &[T]) -> Result<Self> {
        let mut list = Self::new();
        let len = items.len();
        let room = list.items.get_mut(..len).ok_or_else(|| {
            Error::overflow(format!("{len} items in an `ArrayVec`"), N, "raise its `N`")
        })?;
        room.copy_from_slice(items);
        list.len = len as u32;
        Ok(list)
    }
}

impl<T, const N: usize> Deref for ArrayVec<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len as usize]
    }
}

impl<T, const N: usize> DerefMut for ArrayVec<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len as usize]
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a ArrayVec<T, N> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: PartialEq, const N: usize> PartialEq for ArrayVec<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq, const N: usize> Eq for ArrayVec<T, N> {}

impl<T: fmt::Debug, const N: usize> fmt::Debug for ArrayVec<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
