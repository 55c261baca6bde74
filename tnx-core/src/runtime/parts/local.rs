//! What a world holds that is no part of the simulation: no keyframe, hash or snapshot has any of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use smart_default::SmartDefault;

use super::LocalFlow;
use super::faults::Faults;
use super::outbox::Outbox;
use crate::present::{Bursts, Corrections, Notices};
use crate::schema::Registry;
use crate::sim::grid::GridMemory;
use crate::sim::input::Feed;
use crate::sim::navigation::FieldCache;
use crate::sim::orders::{Orders, Role};
use crate::sim::sweep::Effects;
use crate::sim::{EventList, Link, Links};
use crate::storage::CommandBuffer;
use crate::{Camera, EntityId, Transform};

/// All that enters the simulation from outside, until it has a tick.
#[derive(Default)]
pub(crate) struct Ingress {
    /// The devices and bindings behind the players' input.
    pub feed: Feed,
    pub orders: Orders,
    pub role: Role,
    pub outbox: Outbox,
}

/// What only this machine has, and the memory that a tick works in. `C` is as for [`LocalFlow`].
#[derive(SmartDefault)]
pub(crate) struct Local<C> {
    pub flow: LocalFlow<C>,
    pub attachments: LocalAttachments,
    /// The latest events of local entities and Scalar Update, by type. A tick never sees these.
    pub events: Vec<EventList>,
    /// The presses and releases since the last frame.
    pub frame_edges: Vec<u32>,
    pub faults: Faults,
    pub notices: Notices,
    pub corrections: Corrections,
    /// What this frame is seen through.
    pub cameras: Vec<Camera>,
    pub bursts: Bursts,
    /// What entities have asked for in this tick or frame so far.
    pub commands: CommandBuffer,
    /// Those of one table's receivers, until they are in order.
    pub received_commands: CommandBuffer,
    /// The effects that are being delivered.
    pub due_effects: Effects,
    /// The events of constructs and the record in the running tick, which follow the entities'.
    pub pending_events: Vec<EventList>,
    /// Holds an entity or an event on its way in.
    pub encoded: Vec<u32>,
    pub grid_memory: GridMemory,
    pub fields: FieldCache,
}

impl<C> Local<C> {
    pub fn new(registry: &Registry) -> Self {
        Self {
            events: EventList::one_for_each_type(registry),
            notices: Notices::new(registry),
            pending_events: EventList::one_for_each_type(registry),
            ..Self::default()
        }
    }
}

/// The attachments of local children.
#[derive(Default)]
pub(crate) struct LocalAttachments {
    /// Its depths count local links alone.
    pub links: Arc<Links>,
    /// Children whose simulated parent is gone, while a rollback could bring it back.
    pub orphans: BTreeMap<EntityId, Orphan>,
    /// The children that are about to be detached. Only its memory lasts.
    pub cut: Vec<(Link, Transform)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Orphan {
    pub parent: EntityId,
    pub offset: Transform,
    /// The tick in which the parent was missed.
    pub since: u64,
}
