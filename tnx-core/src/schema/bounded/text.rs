//! Text that is a run of columns, four bytes in each.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use crate::lanes::{Isa, Lane, Mask, Varying, Word};
use crate::schema::{Data, Equality, Field, Shape};
use crate::{Error, Result};

/// Text of up to `N` bytes of UTF-8 that can be a component's field. It dereferences to a `str`.
///
/// A widened hook can copy and compare it, and has `len` and `is_empty`; for the rest, mark the hook
/// `#[scalar]`.
///
/// ```
/// use tnx_core::ArrayString;
///
/// let mut name: ArrayString<8> = "Ada".parse()?;
/// name.push_str(" L.")?;
/// assert_eq!(name, "Ada L.");
/// assert!(name.push_str("ovelace").is_err());
/// # Ok::<(), tnx_core::Error>(())
/// ```
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Debug, derive_more::Display,
)]
#[debug("{:?}", self.as_str())]
#[display("{}", self.as_str())]
pub struct ArrayString<const N: usize> {
    /// Valid up to `len`, and zeros from there.
    bytes: [u8; N],
    len: u32,
}

impl<const N: usize> ArrayString<N> {
    /// No text.
    pub const fn new() -> Self {
        Self {
            bytes: [0; N],
            len: 0,
        }
    }

    /// As many whole characters of `text` as fit.
    pub fn truncated(text: &str) -> Self {
        let mut own = Self::new();
        let len = text.floor_char_boundary(N);
        own.bytes[..len].copy_from_slice(&text.as_bytes()[..len]);
        own.len = len as u32;
        own
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        valid(&self.bytes[..self.len as usize])
    }

    /// Adds text at the end.
    ///
    /// # Errors
    ///
    /// If it does not fit. Nothing is added then.
    pub fn push_str(&mut self, text: &str) -> Result<()> {
        let start = self.len as usize;
        let end = self.len as usize + text.len();
        let room = self.bytes.get_mut(start..end).ok_or_else(|| {
            Error::overflow(
                format!("{end} bytes in an `ArrayString`"),
                N,
                "raise its `N`",
            )
        })?;
        room.copy_from_slice(text.as_bytes());
        self.len = end as u32;
        Ok(())
    }

    /// Empties it.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __wide_len<I: Isa>(self, _: Mask<I>, this: &mut Varying<Self, I>) -> Varying<usize, I> {
        Varying([this.0.len, Word::zero()])
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __wide_is_empty<I: Isa>(
        self,
        _: Mask<I>,
        this: &mut Varying<Self, I>,
    ) -> Varying<bool, I> {
        Varying(this.0.len.is_zero())
    }
}

fn valid(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

/// An [`ArrayString`] in every lane.
#[derive(Clone, Copy)]
pub struct ArrayStringLanes<const N: usize, I: Isa> {
    len: Word<I>,
    /// Only the first quarter is used, as an array's length cannot be computed from `N`.
    words: [Word<I>; N],
}

impl<const N: usize> Lane for ArrayString<N> {
    type Lanes<I: Isa> = ArrayStringLanes<N, I>;
    const WORDS: usize = 1 + N.div_ceil(4);

    #[inline]
    fn from_words(at: usize, word: &mut impl FnMut(usize) -> u32) -> Self {
        let mut bytes = [0; N];
        for (nth, chunk) in bytes.chunks_mut(4).enumerate() {
            chunk.copy_from_slice(&word(at + 1 + nth).to_le_bytes()[..chunk.len()]);
        }
        Self::truncated(valid(&bytes[..N.min(word(at) as usize)]))
    }

    #[inline]
    fn to_words(&self, at: usize, put: &mut impl FnMut(usize, u32)) {
        put(at, self.len);
        for (nth, chunk) in self.bytes.chunks(4).enumerate() {
            let mut word = [0; 4];
            word[..chunk.len()].copy_from_slice(chunk);
            put(at + 1 + nth, u32::from_le_bytes(word));
        }
    }

    #[inline(always)]
    fn splat<I: Isa>(self) -> Self::Lanes<I> {
        let mut words = [0; N];
        self.to_words(0, &mut |at, word| {
            if at > 0 {
                words[at - 1] = word;
            }
        });
        let lanes = Varying::<Self, I>::load(
            #[inline(always)]
            |at| Word::splat(if at == 0 { self.len } else { words[at - 1] }),
        );
        lanes.0
    }

    #[inline(always)]
    fn extract<I: Isa>(lanes: &Self::Lanes<I>, lane: usize) -> Self {
        let mut words = [0; N];
        for (word, own) in words.iter_mut().zip(&lanes.words[..Self::WORDS - 1]) {
            *word = own.lane(lane);
        }
        let len = lanes.len.lane(lane);
        Self::from_words(0, &mut |at| if at == 0 { len } else { words[at - 1] })
    }

    #[inline(always)]
    fn load<I: Isa>(at: usize, word: &mut impl FnMut(usize) -> Word<I>) -> Self::Lanes<I> {
        let len = word(at);
        let mut words = [Word::zero(); N];
        for (nth, own) in words[..Self::WORDS - 1].iter_mut().enumerate() {
            *own = word(at + 1 + nth);
        }
        ArrayStringLanes { len, words }
    }

    #[inline(always)]
    fn zip<I: Isa>(
        a: &Self::Lanes<I>,
        b: &Self::Lanes<I>,
        at: usize,
        f: &mut impl FnMut(usize, Word<I>, Word<I>) -> Word<I>,
    ) -> Self::Lanes<I> {
        let len = f(at, a.len, b.len);
        let mut words = [Word::zero(); N];
        for (nth, own) in words[..Self::WORDS - 1].iter_mut().enumerate() {
            *own = f(at + 1 + nth, a.words[nth], b.words[nth]);
        }
        ArrayStringLanes { len, words }
    }
}

impl<const N: usize> Field for ArrayString<N> {
    const SHAPE: &'static Shape = &Shape::Text(N);
    crate::__leaf_proxy!();
}

impl<const N: usize> Data for ArrayString<N> {
    crate::__field_data!();
}

impl<const N: usize> Equality for ArrayString<N> {
    #[inline(always)]
    fn is_by_words() -> bool {
        true
    }
}

impl<const N: usize> Default for ArrayString<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> FromStr for ArrayString<N> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut own = Self::new();
        own.push_str(text).map(|()| own)
    }
}

impl<const N: usize> TryFrom<&str> for ArrayString<N> {
    type Error = Error;

    fn try_from(text: &str) -> Result<Self> {
        text.parse()
    }
}

impl<const N: usize> Deref for ArrayString<N> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<const N: usize> PartialEq<&str> for ArrayString<N> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<const N: usize> fmt::Write for ArrayString<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text).map_err(|_| fmt::Error)
    }
}
