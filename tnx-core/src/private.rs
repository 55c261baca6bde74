//! What generated code calls. None of it is public API.

pub use std::marker::PhantomData;
pub use std::ops::FnMut;

pub use inventory::submit;

pub use crate::__leaf_proxy as leaf_proxy;
pub use crate::input::{ActionInfo, Binding, Codec, WordReader, WordWriter, codec};
pub use crate::lanes::{
    CastSource, Isa, Lane, Mask, OrderedLanes, Varying, Word, primitive_methods,
};
pub use crate::proxy::{Cursor, FieldProxy, Scalar, Width};
pub use crate::schema::{
    Component, Declaration, DefaultOf, Entity, EntityInfo, EnumShape, Field, Group, Kind,
    MAX_WORDS, MemberShape, NoDefault, Part, Registered, Rule, Shape, StructShape, Tier, TypeSlot,
    VariantShape,
};
pub use crate::sweep::{Hook, HookInfo, Phase, Tick, WideHook, WideTick, widened};
pub use crate::world::{Event, MAX_DELAY, Shared};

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
