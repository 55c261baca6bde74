//! An entity's hook, as its macro implements it.

use super::{Tick, WideTick};
use crate::Entity;
use crate::lanes::{Isa, Mask, Varying};
use crate::schema::Phase;

/// One hook of one entity type, as its author wrote it.
pub trait Hook: 'static {
    /// The type whose hook it is.
    type Entity: Entity;
    /// When it runs.
    const PHASE: Phase;
    /// Each entity runs it once in this many ticks.
    const EVERY: u32;
    /// The paths of the fields that it names: a hint of which columns it reads.
    const MENTIONS: &'static [&'static [&'static str]];
    /// The plain method.
    fn plain(entity: &mut Self::Entity, tick: &Tick<'_>);
}

/// A hook that has been widened.
pub trait WideHook: Hook {
    /// Whether the game is a development build, in which compiling quickly counts for more.
    const IS_DEVELOPMENT: bool;

    /// The method, for a register of entities. It may leave anything in the lanes outside `exec`.
    fn wide<I: Isa>(exec: Mask<I>, entity: &mut Varying<Self::Entity, I>, tick: &WideTick<'_, I>);
}
