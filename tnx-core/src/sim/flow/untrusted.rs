//! What reaches the flow from outside: the payloads of orders, and why a travel failed.

use crate::Data;
use crate::base::text::plain_text;
use crate::schema::{decode_all, encoded};

/// The most characters kept of the cause of a failed travel.
const MAX_CAUSE: usize = 512;

/// The longest payload of an order, in bytes.
const MAX_PAYLOAD: usize = 4096;

/// The payload of an order.
pub(crate) fn to_bytes(value: &impl Data) -> Vec<u8> {
    encoded(value)
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect()
}

pub(crate) fn from_bytes<T: Data>(bytes: &[u8]) -> Option<T> {
    match bytes.as_chunks() {
        (words, []) if bytes.len() <= MAX_PAYLOAD => {
            let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
            decode_all(&words)
        }
        _ => None,
    }
}

/// The cause of a failed travel, on one line.
pub(crate) fn plain_cause(cause: &str) -> String {
    plain_text(&cause.replace('\n', " "), MAX_CAUSE)
}
