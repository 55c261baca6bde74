//! How rows of input words change from tick to tick, bit by bit. A word that stays takes no room,
//! a press about three bytes, and a moving axis about two.
//!
//! A recording packs the same changes into whole bytes. That takes a third more room, which here
//! would come out of the repeats that hide a lost packet.

use tnx_core::varint::{fold, unfold};

use crate::channel::Malformed;

const BROKEN: Malformed = Malformed("its input is cut off or out of range");

/// Takes rows one at a time, and gives their changes.
#[derive(Default)]
pub(super) struct ChangeWriter {
    bytes: Vec<u8>,
    bits: usize,
    /// Counted over the words of all rows: the next row's first, and the one after the last change.
    row_start: u64,
    next_place: u64,
}

impl ChangeWriter {
    pub fn push(&mut self, before: &[u32], now: &[u32]) {
        for (place, (now, before)) in (self.row_start..).zip(now.iter().zip(before)) {
            if now == before {
                continue;
            }
            // The gap as an Elias gamma code, then the difference after its length.
            let gap = place - std::mem::replace(&mut self.next_place, place + 1) + 1;
            self.write(0, gap.ilog2());
            self.write(1, 1);
            self.write(gap, gap.ilog2());
            let difference = fold(now.wrapping_sub(*before) as i32);
            self.write(difference.ilog2().into(), 5);
            self.write(difference.into(), difference.ilog2());
        }
        self.row_start += now.len() as u64;
    }

    fn write(&mut self, value: u64, bits: u32) {
        for bit in 0..bits {
            if self.bits.is_multiple_of(8) {
                self.bytes.push(0);
            }
            self.bytes[self.bits / 8] |= ((value >> bit & 1) as u8) << (self.bits % 8);
            self.bits += 1;
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

/// Gives back the rows that a [`ChangeWriter`] took.
pub(super) struct ChangeReader<'a> {
    bytes: &'a [u8],
    bits: usize,
    row_start: u64,
    /// The next change's place and difference.
    next: Option<(u64, i32)>,
}

impl<'a> ChangeReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let mut reader = Self {
            bytes,
            bits: 0,
            row_start: 0,
            next: None,
        };
        reader.read_change(0).map(|()| reader)
    }

    /// Turns one row into the next.
    pub fn advance(&mut self, row: &mut [u32]) -> Result<(), Malformed> {
        let end = self.row_start + row.len() as u64;
        while let Some((place, difference)) = self.next.filter(|(place, _)| *place < end) {
            let word = &mut row[(place - self.row_start) as usize];
            *word = word.wrapping_add_signed(difference);
            self.read_change(place + 1)?;
        }
        self.row_start = end;
        Ok(())
    }

    /// Fails if changes are left that no row has taken.
    pub fn finish(self) -> Result<(), Malformed> {
        self.next.map_or(Ok(()), |_| Err(BROKEN))
    }

    fn read_change(&mut self, from: u64) -> Result<(), Malformed> {
        let mut zeros = 0;
        loop {
            match self.read(1) {
                Ok(0) if zeros < 32 => zeros += 1,
                Ok(1) => break,
                Err(_) if zeros < 8 => {
                    self.next = None;
                    return Ok(());
                }
                _ => return Err(BROKEN),
            }
        }
        let gap = 1 << zeros | self.read(zeros)?;
        let length = self.read(5)? as u32;
        let difference = 1 << length | self.read(length)? as u32;
        self.next = Some((from + gap - 1, unfold(difference)));
        Ok(())
    }

    fn read(&mut self, bits: u32) -> Result<u64, Malformed> {
        (0..bits).try_fold(0, |value, bit| {
            let byte = self.bytes.get(self.bits / 8).ok_or(BROKEN)?;
            let set = byte >> (self.bits % 8) & 1;
            self.bits += 1;
            Ok(value | u64::from(set) << bit)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn rows_come_back_as_they_went_in(
            rows in prop::collection::vec(
                prop::array::uniform5(prop_oneof![4 => Just(0), 2 => 0..3_u32, 1 => any::<u32>()]),
                0..40,
            ),
        ) {
            let mut writer = ChangeWriter::default();
            let mut before = [0; 5];
            for row in &rows {
                writer.push(&std::mem::replace(&mut before, *row), row);
            }
            let bytes = writer.finish();
            let mut reader = ChangeReader::new(&bytes).unwrap();
            let mut read = [0; 5];
            for row in &rows {
                reader.advance(&mut read).unwrap();
                prop_assert_eq!(&read, row);
            }
            prop_assert!(reader.finish().is_ok());
        }
    }
}
