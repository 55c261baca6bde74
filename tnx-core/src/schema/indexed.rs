//! The entity types that queries by position can find.

use super::Entity;
use super::builtin::{Hitbox, Transform};
use super::checks::Holds;

/// An entity type that spatial queries can find: one with a [`Transform`] and a [`Hitbox`].
#[diagnostic::on_unimplemented(
    message = "a spatial query cannot find a `{Self}`",
    label = "not an entity with a `Transform` and a `Hitbox`",
    note = "add both components to its struct"
)]
pub trait Indexed: Entity {}

#[diagnostic::do_not_recommend]
impl<E: Entity<IsIndexed: Holds>> Indexed for E {}

/// Whether a type is [`Indexed`].
pub const fn is_indexed<E: Entity>() -> bool {
    E::INFO.has::<Transform>() && E::INFO.has::<Hitbox>()
}
