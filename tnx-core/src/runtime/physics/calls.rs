//! What a back end's own API, such as impulses and queries, asks of a world.

use std::any::Any;

use crate::runtime::parts::PhysicsBackend;
use crate::schema::AccessPhase;
use crate::{Component, Context, EntityId, Event, Result};

/// One component of an entity of any type.
pub fn read_component<C: Component>(context: &Context, entity: EntityId) -> Result<C> {
    let (at, column) = context.locate_component::<C>(entity)?;
    let info = context.entities.store.info(at);
    Ok(context.read_at(at, info, column, AccessPhase::Between))
}

/// Changes one component of an entity of any type, under the rules of [`Context::update`].
pub fn update_component<C: Component>(
    context: &mut Context,
    entity: EntityId,
    change: impl FnOnce(&mut C),
) -> Result<()> {
    let (at, column) = context.locate_component::<C>(entity)?;
    context.change_at(at, column, change)
}

/// Emits an event for a later step to read. `action` says what it is for.
///
/// # Errors
///
/// In Scalar Update.
pub fn request(context: &mut Context, action: &str, event: impl Event) -> Result<()> {
    context.check_may_simulate(|| action.to_owned())?;
    context.emit(event);
    Ok(())
}

/// Whether the caller is part of a tick's simulation, which must see nothing local.
pub fn runs_on_every_peer(context: &Context) -> bool {
    context.runs_on_every_peer()
}

/// Whether a tick is running.
pub fn is_in_tick(context: &Context) -> bool {
    context.clock.access == AccessPhase::Tick
}

/// A world's back end, if it has a `B`.
pub fn backend_of<B: PhysicsBackend>(context: &Context) -> Option<&B> {
    (context.physics.backend.as_deref()? as &dyn Any).downcast_ref()
}

/// Whether an entity is Active, or has been spawned to become so in the next tick.
pub fn is_enabled(context: &Context, entity: EntityId) -> bool {
    let at = context.entities.locate_any(entity);
    at.is_ok_and(|at| context.entities.store.block(at).state.enabled.get(at.slot))
}
