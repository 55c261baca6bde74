//! All that an entity's hook can see and do beyond its own fields.

use super::{Recipient, WideTick};
use crate::lanes::{Lane, Mask, OneLane, Varying};
use crate::{
    Angle, Dt, Effect, Entity, EntityId, Event, Fixed32, Handle, RandomRange, Shared, Vec3,
};

/// An entity hook's view of the world.
///
/// A hook must be a pure function of its entity's fields and of this. Its commands take effect at
/// the end of the tick, in an order that no width or thread count changes.
pub struct Tick<'a, const SCANNED: bool = false>(pub(crate) &'a WideTick<'a, OneLane>);

impl Tick<'_> {
    /// The number of this tick. The first is 0.
    #[inline]
    pub fn number(&self) -> u64 {
        self.0.number()
    }

    /// The time that this run of the hook stands for: one tick, `n` ticks under `#[every(n)]`, or
    /// the ticks since the last frame in `scalar_update`.
    #[inline]
    pub fn dt(&self) -> Dt {
        self.0.dt()
    }

    /// The value of a `#[shared]` type: its default until one has been shared.
    #[inline]
    pub fn shared<T: Shared>(&self) -> T {
        self.0.shared()
    }

    /// The value at `position` in the shared [`Grid`](crate::Grid) of `T`. Off the grid, or with
    /// none, it is [`shared`](Self::shared).
    #[inline]
    pub fn sample<T: Shared>(&self, position: Vec3) -> T {
        self.0
            .sample::<T>(Mask::all(), Varying::splat(position))
            .lane(0)
    }

    /// This entity's handle. Inside `#[entity] impl`, `E` is filled in as `Self`.
    ///
    /// # Panics
    ///
    /// If the entity is not an `E`.
    #[inline]
    pub fn handle<E: Entity>(&self) -> Handle<E> {
        self.0.handle(Mask::all()).lane(0)
    }

    /// This entity's handle, without its type.
    #[inline]
    pub fn id(&self) -> EntityId {
        self.0.id(Mask::all()).lane(0)
    }

    /// A number in `[0, 1)` from this entity's stream, which follows from the world's seed, the
    /// handle, the tick and the hook.
    #[inline]
    pub fn random(&self) -> Fixed32 {
        self.0.random(Mask::all()).lane(0)
    }

    /// 32 random bits.
    #[inline]
    pub fn random_u32(&self) -> u32 {
        self.0.random_u32(Mask::all()).lane(0)
    }

    /// A random number in `[low, high)`.
    #[inline]
    pub fn random_range<T: RandomRange>(&self, low: T, high: T) -> T {
        let low = Varying::splat(low);
        let high = Varying::splat(high);
        self.0.random_range(Mask::all(), low, high).lane(0)
    }

    /// A random angle.
    #[inline]
    pub fn random_angle(&self) -> Angle {
        self.0.random_angle(Mask::all()).lane(0)
    }

    /// A random vector of length 1.
    #[inline]
    pub fn random_direction(&self) -> Vec3 {
        self.0.random_direction(Mask::all()).lane(0)
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&self, probability: Fixed32) -> bool {
        self.0
            .chance(Mask::all(), Varying::splat(probability))
            .lane(0)
    }

    /// Spawns an entity at the end of the tick. If the world is full, the spawn is dropped and
    /// reported by [`World::take_faults`](crate::World::take_faults).
    #[inline]
    pub fn spawn<E: Entity>(&self, entity: E) {
        self.0.spawn(Mask::all(), Varying::splat(entity));
    }

    /// Like [`spawn`](Self::spawn), but the entity stays only Alive.
    #[inline]
    pub fn spawn_inactive<E: Entity>(&self, entity: E) {
        self.0.spawn_inactive(Mask::all(), Varying::splat(entity));
    }

    /// Despawns an entity at the end of the tick, unless it is gone by then.
    /// `tick.despawn(tick.handle())` despawns this one.
    #[inline]
    pub fn despawn(&self, entity: impl Into<EntityId>) {
        self.0.despawn(Mask::all(), Varying::splat(entity.into()));
    }

    /// Emits an event, which [`Context::events`](crate::Context::events) lists from the end of
    /// this tick to the end of the next.
    #[inline]
    pub fn emit<T: Event>(&self, event: T) {
        self.0.emit(Mask::all(), Varying::splat(event));
    }

    /// Sends an effect to an entity or a construct. Its `#[receive]` method gets it at the end of the
    /// last tick before the next boundary, unless it is gone by then.
    #[inline]
    pub fn send<F: Effect>(&self, to: impl Recipient<F> + Lane, effect: F) {
        self.0.send(Mask::all(), to.into(), effect.into());
    }

    /// Tells the renderer to show this entity at its new position without sliding there.
    #[inline]
    pub fn mark_teleported(&self) {
        self.0.mark_teleported(Mask::all());
    }
}
