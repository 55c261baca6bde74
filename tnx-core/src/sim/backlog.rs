//! What lasts for one tick, kept for `physics_step`. It is simulation state, but the hash leaves it
//! out, as it follows from ticks that were hashed.

use super::EventList;
use super::construct::{ConstructHook, ConstructInfo};
use crate::schema::Registry;

/// What the ticks since the last physics step have seen.
#[derive(Default)]
pub(crate) struct Backlog {
    /// Whether the program has a `physics_step`. Otherwise only requests are kept.
    pub is_read: bool,
    /// The type of event that physics reads.
    pub requests: Option<usize>,
    /// By the place of their type in the registry.
    pub events: Vec<EventList>,
    /// The presses and releases of each word of input.
    pub edges: Vec<u32>,
    /// A player and a [`Soul::choice`], oldest first. Each step takes one of each player's.
    pub choices: Vec<[u32; 2]>,
}

impl Backlog {
    /// `request` names the event that physics reads.
    pub fn new(registry: &Registry, request: Option<&str>) -> Self {
        let mut constructs = ConstructInfo::all().iter();
        Self {
            requests: (registry.events.iter()).position(|(it, _)| Some(it.name) == request),
            is_read: constructs.any(|info| info.hooks.has(ConstructHook::PhysicsStep)),
            events: EventList::one_for_each_type(registry),
            ..Self::default()
        }
    }

    /// Becomes `other`, in its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        EventList::copy_all(&mut self.events, &other.events);
        self.edges.clone_from(&other.edges);
        self.choices.clone_from(&other.choices);
    }
}
