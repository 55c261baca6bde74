//! A world's contents, apart from any world. Sections decode into these, which may fail half way;
//! `Context::replace_contents` then swaps them in, which cannot.

use std::sync::Arc;

use crate::base::bytes::Decoded;
use crate::runtime::parts::Anchors;
use crate::schema::EntityInfo;
use crate::sim::construct::ConstructKey;
use crate::sim::spatial::Index;
use crate::sim::{EventList, Links, Sim};
use crate::storage::Store;

/// Which of a world's contents are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// For a save.
    Everything,
    /// For a snapshot.
    Simulated,
    /// The entities that outlast the restoring of a snapshot.
    Local,
}

impl Scope {
    pub fn has_local(self) -> bool {
        self != Self::Simulated
    }

    pub fn holds(self, info: &EntityInfo) -> bool {
        self == Self::Everything || (self == Self::Simulated) == info.tier.is_simulated()
    }
}

/// One table's view, as a file has it.
pub(crate) struct SavedView {
    pub table: usize,
    pub columns: Vec<u32>,
    pub rows: Vec<u32>,
}

pub(crate) struct Contents {
    pub tick: u64,
    pub frames: u64,
    pub sim: Sim,
    pub store: Store,
    /// Each with its table. Any other indexed type is indexed as it stands.
    pub indices: Vec<(usize, Index)>,
    /// Likewise.
    pub views: Vec<SavedView>,
    pub local_links: Arc<Links>,
    pub local_events: Vec<EventList>,
    pub anchors: Anchors,
    /// For `Context::stage_again`.
    pub pending: Vec<u32>,
    /// Each construct whose `post_initialize` has to run.
    pub unstarted: Vec<ConstructKey>,
    /// The entities that their unbound views will spawn: local, then simulated.
    pub reserved: [usize; 2],
}

impl Contents {
    pub fn check_reserved(&self) -> Decoded<()> {
        let budgets = self.store.budgets.iter().zip(self.reserved);
        for ((budget, reserved), setting) in budgets.zip(["local_capacity", "capacity"]) {
            let needed = budget.live + reserved;
            let capacity = budget.capacity;
            if needed > capacity {
                return Err(format!(
                    "with its constructs' new views the save needs a `{setting}` of {needed}, not {capacity}: raise that on the builder"
                ).into());
            }
        }
        Ok(())
    }
}
