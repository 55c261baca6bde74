//! What the sync sweep declares that it touches, and what it counts.

/// Something that a pass over the world can read or write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SweepData {
    /// Entities, committed values and all else that is hashed.
    SimulationState,
    /// What the setters of `SyncVar`s and `SyncList`s have staged.
    StagedChanges,
    /// Which constructs the next capture takes.
    Marks,
}

/// What a pass declares that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SweepAccess {
    /// What it reads.
    pub reads: &'static [SweepData],
    /// What it writes.
    pub writes: &'static [SweepData],
}

/// The pass that finds the constructs with staged changes, and what it has counted in one world.
///
/// A setter touches only its own value, so this walks every construct that has a
/// [`SyncVar`](crate::SyncVar) or a [`SyncList`](crate::SyncList), once in each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyncSweep {
    /// How often a construct has been marked for its `SyncVar`s.
    pub marked_state_count: u64,
    /// How often a construct has been marked for its `SyncList`s.
    pub marked_list_count: u64,
    /// How many constructs the last sweep looked at. A part counts with its owner.
    pub last_visited_count: usize,
}

impl SyncSweep {
    /// What [`sweep`](Self::sweep) touches.
    pub const ACCESS: SweepAccess = SweepAccess {
        reads: &[SweepData::StagedChanges],
        writes: &[SweepData::Marks],
    };
}
