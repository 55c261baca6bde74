//! The words by which a body or a joint is hashed and stored. What version 1 had comes first, and
//! the rest counts only where it is not all zero, so that a state keeps the hash that it had then.

use std::ops::Range;

use tnx::physics_backend::Lane;

pub(crate) trait Record: Lane {
    /// How many words version 1 had.
    const FIRST_WORDS: usize;
    /// The later words that are not at its end already.
    const MOVED: Range<usize> = 0..0;

    /// Fills `words`, which has room for just that, and gives how many of them to hash.
    fn to_stored(&self, words: &mut [u32]) -> usize {
        self.to_words(0, &mut |at, word| words[at] = word);
        words[Self::MOVED.start..].rotate_left(Self::MOVED.len());
        let is_as_at_first = words[Self::FIRST_WORDS..].iter().all(|word| *word == 0);
        if is_as_at_first {
            Self::FIRST_WORDS
        } else {
            Self::WORDS
        }
    }

    /// Reads the words of any version.
    fn from_stored(stored: &[u32]) -> Self {
        let mut words = stored.to_vec();
        words.resize(Self::WORDS, 0);
        words[Self::MOVED.start..].rotate_right(Self::MOVED.len());
        Self::from_words(0, &mut |at| words[at])
    }

    /// Adds its words to a list, and gives where those to hash end.
    fn append_to(&self, words: &mut Vec<u32>) -> usize {
        let start = words.len();
        words.resize(start + Self::WORDS, 0);
        start + self.to_stored(&mut words[start..])
    }
}
