//! What reaches the flow from outside: the payloads of orders, and why a travel failed.

use crate::Data;
use crate::base::text::plain_text;
pub(crate) use crate::schema::to_bytes;

/// The most characters kept of the cause of a failed travel.
const MAX_CAUSE: usize = 512;

/// The longest payload of an order, in bytes.
const MAX_PAYLOAD: usize = 4096;

/// The payload of an order.
pub(crate) fn from_bytes<T: Data>(bytes: &[u8]) -> Option<T> {
    (bytes.len() <= MAX_PAYLOAD).then(|| crate::schema::from_bytes(bytes))?
}

/// The cause of a failed travel, on one line.
pub(crate) fn plain_cause(cause: &str) -> String {
    plain_text(&cause.replace('\n', " "), MAX_CAUSE)
}
