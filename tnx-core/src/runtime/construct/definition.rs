//! What `#[construct]` generates for a type.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

use crate::schema::{EntityInfo, Reader, Registered, TypeVisitor};
use crate::sim::construct::{Erased, LocalFields};
use crate::sim::synced::{SyncedReader, SyncedVisitor};
use crate::{Context, EntityId, Result};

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

/// Takes a field's path, its words and its `Debug` form.
pub type FieldVisitor<'a> = &'a mut dyn FnMut(&FieldPath<'_>, &[u32], Option<&dyn Debug>);

/// One of a construct's hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the method of that name")]
pub enum ConstructHook {
    PostInitialize,
    PrePhysics,
    PhysicsStep,
    PostPhysics,
    ScalarUpdate,
    AuthorityUpdate,
    PreDestroy,
}

/// Which hooks a type has, a bit for each.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    written: u8,
    /// The hooks that may reach a construct through their `Context`, or ask who is running.
    reaching: u8,
}

impl Hooks {
    /// No hook.
    pub const NONE: Self = Self {
        written: 0,
        reaching: 0,
    };

    /// Only `hook`.
    pub const fn of(hook: ConstructHook, reaching: bool) -> Self {
        Self {
            written: 1 << hook as u8,
            reaching: (reaching as u8) << hook as u8,
        }
    }

    /// These and `other`.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self {
            written: self.written | other.written,
            reaching: self.reaching | other.reaching,
        }
    }

    pub(crate) const fn has(self, hook: ConstructHook) -> bool {
        self.written >> hook as u8 & 1 != 0
    }

    pub(crate) const fn reaches(self, hook: ConstructHook) -> bool {
        self.reaching >> hook as u8 & 1 != 0
    }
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
            ctx.faults.report(ctx.tick, error);
        }
    }
}

/// A field of a construct or of one of its parts. It displays as `aim.target`.
#[derive(Debug)]
pub struct FieldPath<'a> {
    /// The `Owned` field that it lies in.
    pub owner: Option<&'a FieldPath<'a>>,
    /// Its name.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.owner
            .iter()
            .try_for_each(|owner| write!(formatter, "{owner}."))?;
        formatter.write_str(self.name)
    }
}

/// One `View` of a construct. Assigning `entity` binds it.
pub struct ViewSlot<'a> {
    pub(crate) path: &'a FieldPath<'a>,
    pub(crate) info: &'static EntityInfo,
    pub(crate) table: usize,
    /// Its generation is 0 while the view is unbound.
    pub(crate) entity: EntityId,
}

/// All that the runtime knows of a construct type.
#[derive(Debug)]
pub struct ConstructInfo {
    pub(crate) name: &'static str,
    pub(crate) key: u32,
    pub(crate) was: &'static [&'static str],
    pub(crate) is_networked: bool,
    pub(crate) has_locals: bool,
    pub(crate) hooks: Hooks,
    pub(crate) new_values: fn() -> Erased,
    pub(crate) visit_types: fn(Option<&FieldPath<'_>>, TypeVisitor<'_>),
    pub(crate) run_all: fn(&mut Context, ConstructHook),
    pub(crate) initialize: fn(&mut Context, usize),
}

impl ConstructInfo {
    pub(crate) const fn has(&self, hook: ConstructHook) -> bool {
        self.hooks.has(hook)
    }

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
            run_all: super::run::run_all::<C>,
            initialize: super::run::initialize::<C>,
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
