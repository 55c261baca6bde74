//! Tiers and groups. Both are declared on components and derived for entities.

/// How long data is kept and who shares it. An entity has the highest tier of its components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// One copy, never drawn. A Cold entity is local: it may differ between peers.
    Cold,
    /// Read-only after its spawn and uploaded once. A Static entity is simulation state.
    Static,
    /// Drawn, but never rolled back. A Volatile entity is local.
    Volatile,
    /// Simulation state that changes: hashed, rolled back and equal on every peer.
    Temporal,
}

impl Tier {
    /// Whether an entity of this tier is simulation state.
    pub const fn is_simulated(self) -> bool {
        matches!(self, Self::Static | Self::Temporal)
    }
}

/// The end of an arena at which an entity type's blocks lie: `[Render → ← Dual][Phys → ← Logic]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    /// Has a Render component and no Phys component.
    Render,
    /// Has both a Render and a Phys component.
    Dual,
    /// Has a Phys component and no Render component.
    Phys,
    /// Has neither.
    Logic,
}

impl Group {
    /// The group of an entity with components of both groups.
    pub(crate) const fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Logic, group) | (group, Self::Logic) => group,
            (Self::Render, Self::Render) => Self::Render,
            (Self::Phys, Self::Phys) => Self::Phys,
            _ => Self::Dual,
        }
    }
}
