//! Who can be sent an effect.

use crate::schema::TypeSlot;
use crate::{Effect, Entity, Handle};

/// An entity or a construct type that has a `#[receive]` method for `F`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `#[receive]` method for this effect",
    label = "it cannot receive this",
    note = "add `#[receive] fn name(&mut self, effect: TheEffect)` to its `#[entity]` or `#[construct]` `impl` block"
)]
pub trait Receives<F> {
    /// The place of that method among all receivers.
    #[doc(hidden)]
    fn slot() -> &'static TypeSlot;
}

/// The handle of an entity, or the id of a construct, that [`Receives`] an `F`.
#[diagnostic::on_unimplemented(
    message = "an effect cannot be sent to a `{Self}`",
    note = "send it to a `Handle` or a `ConstructId`: an `EntityId` has `typed`"
)]
pub trait Recipient<F: Effect>: Copy {
    /// The receiver's number, and the recipient's id and generation.
    #[doc(hidden)]
    fn address(self) -> (u32, [u32; 2]);
}

impl<F: Effect, E: Entity + Receives<F>> Recipient<F> for Handle<E> {
    #[inline(always)]
    fn address(self) -> (u32, [u32; 2]) {
        (
            <E as Receives<F>>::slot().index() as u32,
            [self.id, self.generation],
        )
    }
}
