//! Where constructs are kept, and what can be done with them without knowing their types.

mod erased;
mod info;
mod locals;
mod named;
mod persist;
mod pool;
mod synced;

pub(crate) use erased::{Erased, Slots, Values, insert};
pub use info::{ConstructHook, ConstructInfo, Hooks};
pub use locals::{LocalFields, Reset, ResetAny, reset_list};
pub(crate) use pool::{ConstructKey, Constructs, MAX_CONSTRUCTS, Running, Stream};
