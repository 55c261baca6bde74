//! What reaches the flow from outside: the payloads of orders, and text.

use crate::Data;
use crate::base::text::is_control_or_bidi;
use crate::schema::Reader;

/// The most characters kept of the cause of a failed travel.
const MAX_CAUSE: usize = 512;

pub(crate) fn from_words<T: Data>(words: &[u32]) -> Option<T> {
    let mut reader = Reader::new(words);
    T::decode(&mut reader).filter(|_| reader.is_empty())
}

/// The longest payload of an order, in bytes.
const MAX_PAYLOAD: usize = 4096;

/// The payload of an order.
pub(crate) fn to_bytes(value: &impl Data) -> Vec<u8> {
    let mut words = Vec::new();
    value.encode(&mut words);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub(crate) fn from_bytes<T: Data>(bytes: &[u8]) -> Option<T> {
    match bytes.as_chunks() {
        (words, []) if bytes.len() <= MAX_PAYLOAD => {
            let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
            from_words(&words)
        }
        _ => None,
    }
}

/// The first `limit` characters of `text`, without those that steer a terminal or reorder a line.
pub(crate) fn plain_text(text: &str, limit: usize) -> String {
    let kept: String = text
        .chars()
        .filter(|c| !is_control_or_bidi(*c))
        .take(limit)
        .collect();
    kept.trim().to_owned()
}

/// The cause of a failed travel, on one line.
pub(crate) fn plain_cause(cause: &str) -> String {
    plain_text(&cause.replace('\n', " "), MAX_CAUSE)
}
