//! Which local entities the running code may see. Code that runs on every peer sees only those that
//! it has made itself.

use std::collections::HashMap;

use crate::EntityId;

/// The top two bits of an id say that a tick or a travel made the entity. No slot is that high.
pub(crate) const ORIGIN_SHIFT: u32 = 30;

pub(crate) const IN_TICK: u32 = 2;

pub(crate) const IN_TRAVEL: u32 = 3;

#[derive(Default)]
pub(crate) struct LocalEntities {
    /// The handles that name something, while the others are hidden.
    pub visible: Option<Visible>,
    pub spawns: Vec<LocalSpawn>,
    /// How many entities each spawner has made, by table. Its order is never read.
    pub counts: HashMap<(u64, usize), u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Visible {
    pub origin: u32,
    pub generation: u32,
}

pub(crate) struct LocalSpawn {
    pub spawner: u64,
    pub table: usize,
    pub entity: EntityId,
    /// The slot of the entity that got this handle in an earlier run.
    pub displaced: Option<usize>,
}

impl LocalEntities {
    #[inline(always)]
    pub fn are_hidden(&self) -> bool {
        self.visible.is_some()
    }

    /// Whether a handle of a local type must read as stale.
    #[inline]
    pub fn hides(&self, id: u32, generation: u32) -> bool {
        self.visible.is_some_and(|visible| {
            id >> ORIGIN_SHIFT != visible.origin || generation != visible.generation
        })
    }
}
