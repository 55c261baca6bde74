//! Constructs: singular objects with ordinary fields and scalar hooks.

mod calls;
mod data;
mod definition;
mod erased;
mod erased_calls;
mod id;
mod locals;
mod members;
mod named;
mod outline;
pub(crate) mod persist;
mod run;
mod shelf;
mod synced;

pub use data::{Data, Reader, blank_field, decode_field, encode_field};
pub use definition::{
    Construct, ConstructHook, ConstructInfo, Describe, FieldPath, HookResult, Hooks, NoHooks,
    OrBlank, OrHidden, OwnDefault, ViewSlot,
};
pub use id::ConstructId;
pub use locals::{LocalFields, Reset, ResetAny, reset_list};
pub use members::{Owned, View};
pub(crate) use named::ConstructKey;
pub use outline::{Spell, Spelling, TypeVisitor};
pub(crate) use shelf::Constructs;

pub(crate) const MAX_CONSTRUCTS: usize = shelf::MAX_CONSTRUCTS;
