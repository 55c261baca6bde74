//! Lists and text of a bounded size, which can be columns, and so are saved.
//!
//! Invariant: the words past the length are zeros, so equal values have equal words.

mod list;
mod text;

pub use list::ArrayVec;
pub use text::ArrayString;
