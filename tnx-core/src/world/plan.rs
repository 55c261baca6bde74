//! The order of a tick, as data. `World::step` runs exactly this list.

/// One stage of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Spawns become Active, and the last tick's changes are forgotten.
    Begin,
    /// Each player's input for this tick is fixed.
    Inputs,
    /// Entities' `pre_physics`, type by type in the order of their names.
    EntitiesPrePhysics,
    /// Entities' `post_physics`, in the same order.
    EntitiesPostPhysics,
    /// Entities' spawns, despawns and events take effect, and tombstones are freed.
    Commands,
}

impl Stage {
    /// The stages of every tick, in order.
    pub const PLAN: &[Self] = &[
        Self::Begin,
        Self::Inputs,
        Self::EntitiesPrePhysics,
        Self::EntitiesPostPhysics,
        Self::Commands,
    ];
}
