//! Where constructs are kept, and what can be done with them without knowing their types.

mod erased;
mod locals;
mod named;
mod persist;
mod pool;
mod synced;

pub(crate) use erased::{Erased, insert};
pub use locals::{LocalFields, Reset, ResetAny, reset_list};
pub(crate) use named::ConstructKey;
pub(crate) use pool::{Constructs, MAX_CONSTRUCTS, Running, Stream};
pub(crate) use synced::not_staged;
