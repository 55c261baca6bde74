//! Constructs: singular objects with ordinary fields and scalar hooks.

mod calls;
mod definition;
mod erased_calls;
mod id;
mod members;
mod run;

pub use definition::{
    Construct, ConstructHook, ConstructInfo, Describe, FieldPath, FieldVisitor, HookResult, Hooks,
    NoHooks, OrBlank, OrHidden, OwnDefault, ViewSlot,
};
pub use id::ConstructId;
pub use members::{Owned, View};
pub(crate) use run::without_writing;
