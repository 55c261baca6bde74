//! The words of a [`Shape::Text`](super::Shape::Text): a length, and then bytes in little-endian order.

/// The text that `words` hold, as far as it is valid.
pub fn read_text(words: &[u32]) -> String {
    let bytes = words[1..].iter().flat_map(|word| word.to_le_bytes());
    let bytes: Vec<u8> = bytes.take(words[0] as usize).collect();
    let first = bytes.utf8_chunks().next();
    first.map_or("", |chunk| chunk.valid()).to_owned()
}

/// Makes `words` hold `text`, which fits in them.
pub fn write_text(text: &str, words: &mut [u32]) {
    words.fill(0);
    words[0] = text.len() as u32;
    for (at, byte) in text.bytes().enumerate() {
        words[1 + at / 4] |= u32::from(byte) << (at % 4 * 8);
    }
}
