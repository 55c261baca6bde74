//! What generated code calls. None of it is public API.

pub use std::marker::PhantomData;
pub use std::ops::FnMut;

use crate::base::text::same_text;
pub use crate::history::InputReads;
pub use crate::lanes::{
    CastSource, Isa, Lane, Mask, OrderedLanes, Varying, Word, primitive_methods,
};
pub use crate::runtime::authority::authority_of;
pub use crate::runtime::construct::{
    Construct, ConstructRunner, Describe, HookResult, IsConstruct, NoHooks, OrBlank, OrHidden,
    OwnDefault, is_construct,
};
pub use crate::runtime::flow::{NoRoles, RoleProbe, Roles};
pub use crate::runtime::{ConstructReceiver, OrderRunner, ReceivingConstruct};
pub use crate::schema::builtin::ModelName;
pub use crate::schema::{AsPlain, LocalVisitor, OrOpaque, blank_words};
pub use crate::schema::{
    Code, CodeItem, Component, Cursor, Data, Declaration, DefaultOf, Entity, EntityInfo, EnumShape,
    Event, Field, FieldPath, FieldProxy, Group, Kind, MAX_WORDS, MemberShape, NoDefault, Part,
    Phase, Reader, Registered, Rule, Scalar, Shape, Shared, Spelling, StructShape, Tier, TypeSlot,
    TypeVisitor, VariantShape, ViewSlot, Width, blank_field, decode_field, encode_field,
};
pub use crate::schema::{Effect, Total, is_indexed};
pub use crate::sim::MAX_DELAY;
pub use crate::sim::construct::{
    ConstructHook, ConstructInfo, Hooks, LocalFields, Reset, ResetAny, reset_list,
};
pub use crate::sim::input::{ActionInfo, Binding, Codec, WordReader, WordWriter, codec};
pub use crate::sim::sweep::{
    ComponentHook, EntityReceiver, Hook, HookDeclaration, Receiver, Receives, Tick, TotalHook,
    TotalInfo, WideComponentHook, WideHook, WideTick, WideTotalHook, widened,
};
pub use crate::sim::synced::{SyncedReader, SyncedVisitor};

pub use crate::sim::views::Sight;
pub use crate::{__field_data as field_data, __leaf_proxy as leaf_proxy, Context, Handle};
pub use inventory::submit;

pub use crate::schema::checks::*;
pub use tnx_macros::DeriveConstruct;

/// What data is encoded into.
pub type Words = Vec<u32>;

/// Whether `names` holds `name`.
pub const fn lists(mut names: &[&str], name: &str) -> bool {
    while let [first, rest @ ..] = names {
        if same_text(first, name) {
            return true;
        }
        names = rest;
    }
    false
}

/// What a `#[local]` field needs, since snapshots and saves leave it out.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `Default`, which a `#[local]` field starts from after a load or a rollback",
    note = "implement `Default` for it, or wrap it in an `Option`"
)]
pub trait LocalDefault: Default {}

#[diagnostic::do_not_recommend]
impl<T: Default> LocalDefault for T {}

/// Compiles only if `T` can be a `#[local]` field.
pub const fn has_default<T: LocalDefault>() -> bool {
    true
}

/// Where each of a struct's members starts, given their sizes.
pub const fn offsets<const N: usize>(mut sizes: [usize; N]) -> [usize; N] {
    let mut start = 0;
    let mut member = 0;
    while member < N {
        (sizes[member], start) = (start, start + sizes[member]);
        member += 1;
    }
    sizes
}

/// Stands in for a field type that a macro has refused, so that the mistake gives one error.
#[tnx_macros::component(tier = Cold, name = "tnx::Mistake")]
#[derive(Default, Eq, Hash, PartialOrd, Ord)]
pub struct Mistake;
