//! What generated code calls. None of it is public API.

pub use std::marker::PhantomData;
pub use std::ops::FnMut;

pub use inventory::submit;

pub use crate::authority::{SyncedReader, SyncedVisitor, authority_of};
pub use crate::builtin::ModelName;
pub use crate::checks::*;
pub use crate::flow::{NoRoles, RoleProbe, Roles};
pub use crate::input::{ActionInfo, Binding, Codec, WordReader, WordWriter, codec};
pub use crate::spatial::is_indexed;
pub use crate::storage::slab_bytes;
pub use tnx_macros::DeriveConstruct;

pub use crate::construct::{
    Construct, ConstructHook, ConstructInfo, Data, Describe, FieldPath, HookResult, Hooks,
    LocalFields, NoHooks, OrBlank, OrHidden, OwnDefault, Reader, Reset, ResetAny, Spelling,
    TypeVisitor, ViewSlot, blank_field, decode_field, encode_field, reset_list,
};
pub use crate::lanes::{
    CastSource, Isa, Lane, Mask, OrderedLanes, Varying, Word, primitive_methods,
};
pub use crate::proxy::{Cursor, FieldProxy, Scalar, Width};
pub use crate::schema::{
    Code, CodeItem, Component, Declaration, DefaultOf, Entity, EntityInfo, EnumShape, Field, Group,
    Kind, MAX_WORDS, MemberShape, NoDefault, Part, Registered, Rule, Shape, StructShape, Tier,
    TypeSlot, VariantShape,
};
pub use crate::sweep::{Hook, HookInfo, Phase, Tick, WideHook, WideTick, widened};
pub use crate::world::{Event, MAX_DELAY, Shared};
pub use crate::{__field_data as field_data, __leaf_proxy as leaf_proxy, Context, Handle};

/// What data is encoded into.
pub type Words = Vec<u32>;

/// Whether `names` holds `name`.
pub const fn lists(mut names: &[&str], name: &str) -> bool {
    while let [first, rest @ ..] = names {
        if crate::schema::same_text(first, name) {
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
    let (mut start, mut member) = (0, 0);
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
