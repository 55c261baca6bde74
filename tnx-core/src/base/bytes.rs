//! The writer and reader beneath every section. The reader trusts nothing: no count that it reads
//! can make it allocate more than a few times the bytes that are left.

use super::lanes::Lane;

/// Why bytes cannot be loaded. Saves and snapshots share their sections, so only the caller knows
/// what to call the file.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// What the file does or has, as in "is cut off".
    File(String),
    /// A sentence that does not name the file.
    Other(String),
}

impl Refusal {
    /// The end of a sentence for the user, about a file that is a `noun`.
    pub fn about(self, noun: &str) -> String {
        match self {
            Self::File(predicate) => format!("the {noun} {predicate}"),
            Self::Other(sentence) => sentence,
        }
    }
}

impl From<String> for Refusal {
    fn from(sentence: String) -> Self {
        Self::Other(sentence)
    }
}
pub(crate) type Decoded<T> = Result<T, Refusal>;

/// The longest name, in bytes.
const MAX_NAME: usize = 1024;
/// 68 years: past any real game, and early enough that no sum of ticks or nanoseconds overflows.
pub(crate) const MAX_TICK: u64 = 1 << 40;
/// Rows are turned into columns this many at a time, which keeps the work in cache.
const BATCH: usize = 1024;

pub(crate) fn damaged(what: &str) -> Refusal {
    Refusal::File(format!("is damaged: {what}"))
}

pub(crate) fn ensure(holds: bool, otherwise: &str) -> Decoded<()> {
    holds.then_some(()).ok_or_else(|| damaged(otherwise))
}

#[derive(Default)]
pub(crate) struct Writer {
    pub bytes: Vec<u8>,
}

impl Writer {
    pub fn bytes_of(write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut out = Self::default();
        write(&mut out);
        out.bytes
    }

    /// The value's words, in the order of its columns.
    pub fn value(&mut self, value: &impl Lane) {
        value.to_words(0, &mut |_, word| self.word(word));
    }

    pub fn byte(&mut self, value: u8) {
        self.bytes.push(value);
    }

    pub fn word(&mut self, value: u32) {
        self.bytes.extend(value.to_le_bytes());
    }

    pub fn long(&mut self, value: u64) {
        self.bytes.extend(value.to_le_bytes());
    }

    pub fn name(&mut self, name: &str) {
        self.word(name.len() as u32);
        self.bytes.extend(name.as_bytes());
    }

    /// A count, and then what `write` makes of each item.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let start = self.bytes.len();
        let mut count = 0_u32;
        self.word(0);
        for item in items {
            write(self, item);
            count += 1;
        }
        self.bytes[start..start + 4].copy_from_slice(&count.to_le_bytes());
    }

    /// What `write` writes, under a name and after its length.
    pub fn section(&mut self, name: &str, write: impl FnOnce(&mut Self)) {
        self.name(name);
        self.long(0);
        let start = self.bytes.len();
        write(self);
        let len = (self.bytes.len() - start) as u64;
        self.bytes[start - 8..start].copy_from_slice(&len.to_le_bytes());
    }

    /// A section that is left out if it is empty, so that a part which is unused leaves no trace.
    pub fn part(&mut self, name: &str, write: impl FnOnce(&mut Self)) {
        let start = self.bytes.len();
        let mut body = 0;
        self.section(name, |out| {
            body = out.bytes.len();
            write(out);
        });
        if self.bytes.len() == body {
            self.bytes.truncate(start);
        }
    }

    /// Rows of `width` words. Each column goes as its differences, a byte plane at a time, so that
    /// constant and regular columns become runs that compress to almost nothing.
    pub fn rows(&mut self, width: usize, words: &[u32]) {
        let width = width.max(1);
        self.word((words.len() / width) as u32);
        let mut previous = vec![0_u32; width];
        for batch in words.chunks(BATCH * width) {
            let rows = batch.len() / width;
            for (column, previous) in previous.iter_mut().enumerate() {
                let start = self.bytes.len();
                self.bytes.resize(start + 4 * rows, 0);
                let planes = &mut self.bytes[start..];
                for (row, word) in batch[column..].iter().step_by(width).enumerate() {
                    let difference = word.wrapping_sub(std::mem::replace(previous, *word));
                    for (plane, byte) in difference.to_le_bytes().into_iter().enumerate() {
                        planes[plane * rows + row] = byte;
                    }
                }
            }
        }
    }
}

pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// All that has not been read.
    pub fn rest(self) -> &'a [u8] {
        self.0
    }

    fn take(&mut self, len: u64) -> Decoded<&'a [u8]> {
        let taken = usize::try_from(len).ok();
        let taken = taken.and_then(|len| self.0.split_off(..len));
        taken.ok_or_else(|| damaged("a section ends too early"))
    }

    fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        let bytes = self.take(N as u64)?;
        Ok(std::array::from_fn(|at| bytes[at]))
    }

    pub fn byte(&mut self) -> Decoded<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Decoded<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn long(&mut self) -> Decoded<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn value<T: Lane>(&mut self) -> Decoded<T> {
        let (words, _) = self.take(4 * T::WORDS as u64)?.as_chunks();
        Ok(T::from_words(0, &mut |at| u32::from_le_bytes(words[at])))
    }

    pub fn tick(&mut self) -> Decoded<u64> {
        let tick = self.long()?;
        ensure(tick <= MAX_TICK, "a tick is impossibly late").map(|()| tick)
    }

    /// A name that is fit to print.
    pub fn name(&mut self) -> Decoded<&'a str> {
        let len = self.word()?;
        let name = str::from_utf8(self.take(len.into())?).ok();
        let name = name.filter(|name| name.len() <= MAX_NAME && !name.contains(char::is_control));
        name.ok_or_else(|| damaged("a name is not text"))
    }

    /// At most `limit` items.
    pub fn list<T>(
        &mut self,
        limit: usize,
        mut read: impl FnMut(&mut Self) -> Decoded<T>,
    ) -> Decoded<Vec<T>> {
        let count = self.word()? as usize;
        ensure(count <= limit.min(self.0.len()), "a list is too long")?;
        (0..count).map(|_| read(self)).collect()
    }

    pub fn section(&mut self) -> Decoded<(&'a str, Self)> {
        let name = self.name()?;
        let len = self.long()?;
        Ok((name, Self(self.take(len)?)))
    }

    /// What [`Writer::rows`] wrote, row by row.
    pub fn rows(&mut self, width: usize) -> Decoded<Vec<u32>> {
        let width = width.max(1);
        let rows = self.word()?;
        let bytes = self.take(4 * u64::from(rows) * width as u64)?;
        let mut words = vec![0; bytes.len() / 4];
        let mut previous = vec![0_u32; width];
        let batches = words.chunks_mut(BATCH * width);
        for (batch, bytes) in batches.zip(bytes.chunks(4 * BATCH * width)) {
            let rows = batch.len() / width;
            for (column, planes) in bytes.chunks(4 * rows).enumerate() {
                let previous = &mut previous[column];
                for (row, word) in batch[column..].iter_mut().step_by(width).enumerate() {
                    let difference = [0, 1, 2, 3].map(|plane| planes[plane * rows + row]);
                    *previous = previous.wrapping_add(u32::from_le_bytes(difference));
                    *word = *previous;
                }
            }
        }
        Ok(words)
    }
}
