//! The order of a tick, as data. `World::step` runs exactly this list.

/// One stage of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Spawns become Active, and the last tick's changes are forgotten.
    Begin,
    /// At a physics boundary, spatial queries start to see the present hitboxes.
    Boundary,
    /// Each player's input for this tick is fixed.
    Inputs,
    /// Joins, leaves, requests and the authority's record take effect.
    Orders,
    /// The game mode hears of the roster's changes, its mixins run, and bots think.
    GameMode,
    /// Entities' `pre_physics`, type by type in the order of their names.
    EntitiesPrePhysics,
    /// Constructs' `pre_physics`, type by type in the order of their names.
    ConstructsPrePhysics,
    /// On every 8th tick by default, constructs' `physics_step`, and then the bodies move.
    PhysicsStep,
    /// Entities' `post_physics`.
    EntitiesPostPhysics,
    /// Constructs' `post_physics`.
    ConstructsPostPhysics,
    /// Entities' spawns, despawns and events take effect, and tombstones are freed.
    Commands,
    /// Attached children follow their parents.
    Attachments,
    /// On the authority, constructs' `authority_update`: the last hook that can stage a change.
    AuthorityHooks,
    /// On the authority, constructs with a staged `SyncVar` or `SyncList` are marked.
    SyncSweep,
    /// The authority sends what is staged as a record. Any other run of a tick drops it.
    SyncCapture,
}

impl Stage {
    /// The stages of every tick, in order.
    pub const PLAN: &[Self] = &[
        Self::Begin,
        Self::Boundary,
        Self::Inputs,
        Self::Orders,
        Self::GameMode,
        Self::EntitiesPrePhysics,
        Self::ConstructsPrePhysics,
        Self::PhysicsStep,
        Self::EntitiesPostPhysics,
        Self::ConstructsPostPhysics,
        Self::Commands,
        Self::Attachments,
        Self::AuthorityHooks,
        Self::SyncSweep,
        Self::SyncCapture,
    ];
}
