//! Checks that make one mistake give one error.
//!
//! Generated code names a user's type `T` as `Checked<T, { is_field::<T>() }>`. That is `T` if the
//! constant compiles. If not, it is the compiler's error type, about which nothing more is reported.

use crate::lanes::Lane;
use crate::{Component, Data, Effect, Entity, Field, Total};

/// `T`, provided that the constant compiles.
pub type Checked<T, const PASSED: bool> = <Verdict<PASSED> as Pass<T>>::Type;

/// Exists only if its constant compiles.
pub struct Verdict<const PASSED: bool>;

impl<const PASSED: bool> Verdict<PASSED> {
    /// `value`, provided that the constant compiles.
    #[inline(always)]
    pub fn pass<T>(&self, value: T) -> T {
        value
    }
}

/// The [`Verdict`] of a constant that is true.
pub trait Holds {}

impl Holds for Verdict<true> {}

/// Makes a type depend on a [`Verdict`].
pub trait Pass<T: ?Sized> {
    /// `T`.
    type Type: ?Sized;
}

impl<T: ?Sized, const PASSED: bool> Pass<T> for Verdict<PASSED> {
    type Type = T;
}

/// `Copy`, as a bound that raises no error if the type `Verdict` is the error type.
pub trait Copied<Verdict>: Copy {}

// With a single impl, the compiler would choose it and then report `T: Copy`.
impl<T: Copy> Copied<()> for T {}
impl<T: Copy> Copied<bool> for T {}

/// Can be evaluated only if the body of the `async fn` that the closure calls has no error.
pub const fn compiles<Body>(_: &impl Fn() -> Body) -> bool {
    size_of::<Body>() < usize::MAX
}

/// An argument for a call that is never made.
pub fn any<T>() -> T {
    unreachable!()
}

macro_rules! no_methods {
    ($($hook:ident $mark:ident)*) => {
        /// What a type has under a hook's name if it has no such method, and under the name that its
        /// macro adds if that has not seen one. Inherent items win over these.
        #[allow(missing_docs, non_upper_case_globals)]
        pub trait NoMethods {$(
            const $hook: u8 = 0;
            const $mark: bool = false;
        )*}
    };
}

no_methods! {
    post_initialize __SEEN_POST_INITIALIZE
    pre_physics __SEEN_PRE_PHYSICS
    physics_step __SEEN_PHYSICS_STEP
    post_physics __SEEN_POST_PHYSICS
    scalar_update __SEEN_SCALAR_UPDATE
    authority_update __SEEN_AUTHORITY_UPDATE
    pre_destroy __SEEN_PRE_DESTROY
}

impl<T> NoMethods for T {}

/// Whether `item` is a function, and not a constant of [`NoMethods`].
pub const fn is_method<T>(_item: &T) -> bool {
    size_of::<T>() == 0
}

// Each check has a trait of its own, so that its error lists no other types that would pass. They
// are written out because the error would quote a macro in full.

/// Every [`Field`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a column",
    label = "not a field type",
    note = "add `#[derive(Clone, Copy, Debug, PartialEq, Field)]` to your own struct or fieldless enum, or else keep it in a construct"
)]
pub trait IsField {}

#[diagnostic::do_not_recommend]
impl<T: Field> IsField for T {}

/// Compiles only if `T` is [`Field`].
pub const fn is_field<T: IsField + ?Sized>() -> bool {
    true
}

/// Every [`Component`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "an entity's fields are components",
    note = "put `#[component(tier = Temporal)]` on it, or wrap it in a struct that has that"
)]
pub trait IsComponent {}

#[diagnostic::do_not_recommend]
impl<T: Component> IsComponent for T {}

/// Compiles only if `T` is [`Component`].
pub const fn is_component<T: IsComponent + ?Sized>() -> bool {
    true
}

/// Every [`Entity`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an entity",
    label = "not an entity",
    note = "put `#[entity]` on the struct"
)]
pub trait IsEntity {}

#[diagnostic::do_not_recommend]
impl<T: Entity> IsEntity for T {}

/// Compiles only if `T` is [`Entity`].
pub const fn is_entity<T: IsEntity + ?Sized>() -> bool {
    true
}

/// Every [`Data`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be simulation state",
    label = "not plain data",
    note = "add `#[derive(Data)]` to your own type, or keep it in a construct's `#[local]` field if peers need not agree on it"
)]
pub trait IsData {}

#[diagnostic::do_not_recommend]
impl<T: Data> IsData for T {}

/// Compiles only if `T` is [`Data`].
pub const fn is_data<T: IsData + ?Sized>() -> bool {
    true
}

/// Every [`Lane`].
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot differ from entity to entity in widened code",
    label = "this has no form in SIMD lanes",
    note = "use a type that a component's field can have, put `#[derive(Field)]` on a type of your own, or call this from a `#[scalar]` hook without `#[wide]`"
)]
pub trait IsLane {}

#[diagnostic::do_not_recommend]
impl<T: Lane> IsLane for T {}

/// Compiles only if `T` is [`Lane`].
pub const fn is_lane<T: IsLane + ?Sized>() -> bool {
    true
}

/// Every [`Effect`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an effect",
    label = "not an effect",
    note = "put `#[effect]` on the type"
)]
pub trait IsEffect {}

#[diagnostic::do_not_recommend]
impl<T: Effect> IsEffect for T {}

/// Compiles only if `T` is [`Effect`].
pub const fn is_effect<T: IsEffect + ?Sized>() -> bool {
    true
}

/// Every [`Total`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a total",
    label = "not a total",
    note = "put `#[total]` on the type"
)]
pub trait IsTotal {}

#[diagnostic::do_not_recommend]
impl<T: Total> IsTotal for T {}

/// Compiles only if `T` is [`Total`].
pub const fn is_total<T: IsTotal + ?Sized>() -> bool {
    true
}
