//! Pieces for hand-written codecs.

use tnx_core::__private::Reader;
use tnx_core::Data;

use super::Malformed;

pub(super) const CUT_SHORT: Malformed = Malformed("it is cut short");

/// Appends a number, seven bits to a byte.
pub fn put_varint(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

/// Takes a number that [`put_varint`] wrote.
pub fn take_varint(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(CUT_SHORT)?;
        if shift == 63 && byte > 1 {
            break;
        }
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(Malformed("a number is too large"))
}

/// Takes a number that must fit a narrower type.
pub fn take_number<T: TryFrom<u64>>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    T::try_from(take_varint(bytes)?).map_err(|_| Malformed("a number is too large"))
}

/// Appends bytes, after their length.
pub fn put_bytes(bytes: &mut Vec<u8>, value: &[u8]) {
    put_varint(bytes, value.len() as u64);
    bytes.extend_from_slice(value);
}

/// Takes bytes that [`put_bytes`] wrote.
pub fn take_bytes<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Malformed> {
    let len: usize = take_number(bytes)?;
    bytes.split_off(..len).ok_or(CUT_SHORT)
}

pub(super) fn encode_data<T: Data>(value: &T, bytes: &mut Vec<u8>) {
    let mut words = Vec::new();
    value.encode(&mut words);
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

pub(crate) fn decode_data<T: Data>(bytes: &[u8]) -> Result<T, Malformed> {
    let (words, []) = bytes.as_chunks::<4>() else {
        return Err(CUT_SHORT);
    };
    let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
    let mut reader = Reader::new(&words);
    let value = T::decode(&mut reader).filter(|_| reader.is_empty());
    value.ok_or(Malformed("it is not a value of its type"))
}
