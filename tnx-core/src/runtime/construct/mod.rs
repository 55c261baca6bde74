//! Constructs: singular objects with ordinary fields and scalar hooks.

mod calls;
mod definition;
mod erased_calls;
mod id;
mod members;
mod run;

pub use definition::{
    Construct, Describe, HookResult, IsConstruct, NoHooks, OrBlank, OrHidden, OwnDefault,
    is_construct,
};
pub use id::ConstructId;
pub(crate) use id::id_of;
pub use members::{Owned, View};
pub use run::ConstructRunner;
