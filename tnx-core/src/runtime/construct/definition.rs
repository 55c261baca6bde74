//! What `#[construct]` generates for a type.

use std::any::Any;
use std::fmt::Debug;
use std::marker::PhantomData;

use crate::schema::{
    FieldPath, FieldVisitor, LocalVisitor, Reader, Registered, TypeVisitor, ViewSlot,
};
use crate::sim::construct::{
    ConstructHook, ConstructInfo, Erased, Hooks, LocalFields, Slots, Values, insert,
};
use crate::sim::synced::{SyncedReader, SyncedVisitor};
use crate::{Context, Result};

/// A struct declared with `#[construct]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a construct",
    note = "put `#[construct]` on the struct"
)]
pub trait Construct: Registered + Send + Sized {
    /// Its hooks and those of its parts.
    #[doc(hidden)]
    const HOOKS: Hooks;
    /// Whether it or a part has a `SyncVar` or a `SyncList`.
    #[doc(hidden)]
    const NETWORKED: bool;
    /// Whether it or a part has a `#[local]` field.
    #[doc(hidden)]
    const HAS_LOCALS: bool;
    #[doc(hidden)]
    fn blank() -> Self;
    #[doc(hidden)]
    fn swap_locals(&mut self, others: &mut LocalFields);
    #[doc(hidden)]
    fn visit_locals(&mut self, owner: Option<&FieldPath<'_>>, visit: LocalVisitor<'_>);
    /// Runs one hook, its own and its parts'.
    #[doc(hidden)]
    fn run_hook(&mut self, hook: ConstructHook, ctx: &mut Context);
    /// Appends every field but the local ones.
    #[doc(hidden)]
    fn encode(&self, words: &mut Vec<u32>);
    /// Overwrites every field but the local ones.
    #[doc(hidden)]
    fn decode(&mut self, reader: &mut Reader<'_>) -> Option<()>;
    #[doc(hidden)]
    fn visit_views(
        &mut self,
        owner: Option<&FieldPath<'_>>,
        visit: &mut dyn FnMut(&mut ViewSlot<'_>),
    );
    /// Gives each field but the local ones with its words, and its `Debug` form if it has one.
    #[doc(hidden)]
    fn describe(&self, owner: Option<&FieldPath<'_>>, visit: FieldVisitor<'_>);
    #[doc(hidden)]
    fn visit_synced(&mut self, owner: Option<&FieldPath<'_>>, visit: SyncedVisitor<'_>);
    #[doc(hidden)]
    fn read_synced(&self, owner: Option<&FieldPath<'_>>, visit: SyncedReader<'_>);
    /// Gives each field but the local ones with its type.
    #[doc(hidden)]
    fn visit_types(owner: Option<&FieldPath<'_>>, visit: TypeVisitor<'_>);
}

macro_rules! no_hooks {
    ($($constant:ident $method:ident,)*) => {
        /// What a type has for each hook that it does not write. The inherent items that
        /// `#[construct] impl` generates win over these.
        #[allow(missing_docs)]
        pub trait NoHooks {$(
            const $constant: Hooks = Hooks::NONE;
            #[inline(always)]
            fn $method(_: &mut Self, _: &mut Context) {}
        )*}
    };
}

no_hooks! {
    __POST_INITIALIZE __post_initialize,
    __PRE_PHYSICS __pre_physics,
    __PHYSICS_STEP __physics_step,
    __POST_PHYSICS __post_physics,
    __SCALAR_UPDATE __scalar_update,
    __AUTHORITY_UPDATE __authority_update,
    __PRE_DESTROY __pre_destroy,
}

impl<T> NoHooks for T {}

/// What a construct's hook may return.
#[diagnostic::on_unimplemented(
    message = "a hook cannot return `{Self}`",
    note = "return nothing, or `tnx::Result<()>` to use `?`"
)]
pub trait HookResult {
    /// Makes an error one of the world's faults.
    fn report(self, ctx: &mut Context);
}

#[diagnostic::do_not_recommend]
impl HookResult for () {
    #[inline(always)]
    fn report(self, _: &mut Context) {}
}

#[diagnostic::do_not_recommend]
impl HookResult for Result<()> {
    #[inline(always)]
    fn report(self, ctx: &mut Context) {
        if let Err(error) = self {
            ctx.local.faults.report(ctx.clock.tick, error);
        }
    }
}

/// Finds a type's `Default` if it has one: the inherent function wins over [`OrBlank`]'s.
pub struct OwnDefault<T>(PhantomData<T>);

impl<T: Default> OwnDefault<T> {
    /// `T::default()`.
    pub fn or_else(_: impl FnOnce() -> T) -> T {
        T::default()
    }
}

/// The fallback of [`OwnDefault`].
pub trait OrBlank<T> {
    /// `blank()`.
    fn or_else(blank: impl FnOnce() -> T) -> T {
        blank()
    }
}

impl<T> OrBlank<T> for OwnDefault<T> {}

/// Finds a type's `Debug` if it has one, in the same way.
pub struct Describe<T>(PhantomData<T>);

impl<T: Debug> Describe<T> {
    /// The value.
    pub fn debug(value: &T) -> Option<&dyn Debug> {
        Some(value)
    }
}

/// The fallback of [`Describe`].
pub trait OrHidden<T> {
    /// Nothing.
    fn debug(_: &T) -> Option<&dyn Debug> {
        None
    }
}

impl<T> OrHidden<T> for Describe<T> {}

impl ConstructInfo {
    /// Describes `C`.
    pub const fn of<C: Construct>(was: &'static [&'static str]) -> Self {
        Self {
            name: C::NAME,
            key: C::KEY,
            was,
            is_networked: C::NETWORKED,
            has_locals: C::HAS_LOCALS,
            hooks: C::HOOKS,
            new_values: Erased::new::<C>,
            visit_types: C::visit_types,
        }
    }
}

impl<C: Construct> Values for Slots<C> {
    fn insert_blank(&mut self, slot: usize) {
        insert(self, slot, C::blank());
    }

    fn remove(&mut self, slot: usize) -> Option<Box<dyn Any + Send>> {
        Some(self[slot].take()?)
    }

    fn reinstate(&mut self, slot: usize, earlier: Box<dyn Any + Send>) -> Option<()> {
        let mut earlier = earlier.downcast::<C>().ok()?;
        let mut words = Vec::new();
        self[slot].as_ref()?.encode(&mut words);
        earlier.decode(&mut Reader::new(&words))?;
        self[slot] = Some(earlier);
        Some(())
    }

    fn swap_locals(&mut self, slot: usize, others: &mut LocalFields) {
        if let Some(Some(construct)) = self.get_mut(slot) {
            construct.swap_locals(others);
        }
    }

    fn visit_locals(&mut self, slot: usize, visit: LocalVisitor<'_>) {
        if let Some(construct) = &mut self[slot] {
            construct.visit_locals(None, visit);
        }
    }

    fn encode(&self, slot: usize, words: &mut Vec<u32>) {
        self[slot]
            .iter()
            .for_each(|construct| construct.encode(words));
    }

    fn decode(&mut self, slot: usize, reader: &mut Reader<'_>) -> Option<()> {
        self[slot].as_mut()?.decode(reader)
    }

    fn visit_views(&mut self, slot: usize, visit: &mut dyn FnMut(&mut ViewSlot<'_>)) {
        self[slot]
            .iter_mut()
            .for_each(|construct| construct.visit_views(None, visit));
    }

    fn visit_synced(&mut self, slot: usize, visit: SyncedVisitor<'_>) {
        if let Some(construct) = &mut self[slot] {
            construct.visit_synced(None, visit);
        }
    }

    fn read_synced(&self, slot: usize, visit: SyncedReader<'_>) {
        if let Some(construct) = &self[slot] {
            construct.read_synced(None, visit);
        }
    }

    fn describe(&self, slot: usize, visit: FieldVisitor<'_>) {
        self[slot]
            .iter()
            .for_each(|construct| construct.describe(None, visit));
    }
}

/// Every [`Construct`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a construct",
    label = "not a construct",
    note = "put `#[construct]` on the struct"
)]
pub trait IsConstruct {}

#[diagnostic::do_not_recommend]
impl<T: Construct> IsConstruct for T {}

/// Compiles only if `T` is [`Construct`].
pub const fn is_construct<T: IsConstruct + ?Sized>() -> bool {
    true
}
