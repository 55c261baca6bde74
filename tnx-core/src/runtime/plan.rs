//! The order of a tick, as data. `World::step` runs exactly this list.

use crate::{SweepAccess, SweepData, SyncSweep};

/// One stage of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Spawns become Active, and the last tick's changes are forgotten.
    Begin,
    /// At a physics boundary, queries, hooks and totals start to see the present entities.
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
    /// In the last tick before a boundary, entities and then constructs receive their effects.
    Effects,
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
        Self::Effects,
        Self::Commands,
        Self::Attachments,
        Self::AuthorityHooks,
        Self::SyncSweep,
        Self::SyncCapture,
    ];

    /// What a stage touches, of the data that a pass can declare.
    const fn access(self) -> SweepAccess {
        use SweepData::{Marks, SimulationState, StagedChanges};
        let (reads, writes): (&[_], &[_]) = match self {
            Self::SyncSweep => return SyncSweep::ACCESS,
            Self::SyncCapture => (&[Marks, StagedChanges], &[Marks, StagedChanges]),
            Self::AuthorityHooks => (&[SimulationState], &[StagedChanges]),
            // These run constructs' code, which may call a setter.
            Self::Orders
            | Self::GameMode
            | Self::ConstructsPrePhysics
            | Self::PhysicsStep
            | Self::Effects
            | Self::ConstructsPostPhysics => {
                (&[SimulationState], &[SimulationState, StagedChanges])
            }
            Self::Begin
            | Self::Boundary
            | Self::Inputs
            | Self::EntitiesPrePhysics
            | Self::EntitiesPostPhysics
            | Self::Commands
            | Self::Attachments => (&[SimulationState], &[SimulationState]),
        };
        SweepAccess { reads, writes }
    }

    /// Checks the sync sweep's place in `plan` against what it and the other stages declare. A wrong
    /// place would show only as changes that arrive a tick late.
    pub(super) fn check_sync_sweep(plan: &[Self]) -> Result<(), MisplacedSweep> {
        let sweep = SyncSweep::ACCESS;
        let meet = |a: &[SweepData], b: &[SweepData]| a.iter().any(|data| b.contains(data));
        let consumes = |stage: &&Self| meet(stage.access().reads, sweep.writes);
        let produces = |stage: &&Self| meet(stage.access().writes, sweep.reads) && !consumes(stage);
        let at = plan.iter().position(|stage| *stage == Self::SyncSweep);
        let (before, after) = plan.split_at(at.unwrap_or(plan.len()));
        if sweep.writes.contains(&SweepData::SimulationState) {
            Err(MisplacedSweep::WritesSimulation)
        } else if let Some(stage) = after.iter().find(produces) {
            Err(MisplacedSweep::BeforeWriter(*stage))
        } else if let Some(stage) = before.iter().find(consumes) {
            Err(MisplacedSweep::AfterReader(*stage))
        } else {
            Ok(())
        }
    }
}

/// Why the sync sweep cannot run where a plan has it.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum MisplacedSweep {
    #[error("the sync sweep runs only on the authority, so it cannot write simulation state")]
    WritesSimulation,
    #[error("the sync sweep must come after {0:?}, which writes what it reads")]
    BeforeWriter(Stage),
    #[error("the sync sweep must come before {0:?}, which reads what it writes")]
    AfterReader(Stage),
}

#[cfg(test)]
mod tests {
    use super::MisplacedSweep::{AfterReader, BeforeWriter};
    use super::Stage::{self, AuthorityHooks, SyncCapture, SyncSweep};

    #[test]
    fn the_sync_sweep_fits_only_between_the_last_setter_and_the_capture() {
        let check = Stage::check_sync_sweep;
        assert_eq!(check(Stage::PLAN), Ok(()));
        let early = check(&[SyncSweep, AuthorityHooks, SyncCapture]);
        assert_eq!(early, Err(BeforeWriter(AuthorityHooks)));
        let late = check(&[AuthorityHooks, SyncCapture, SyncSweep]);
        assert_eq!(late, Err(AfterReader(SyncCapture)));
    }
}
