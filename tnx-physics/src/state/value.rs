//! The state itself.

use std::sync::{Arc, OnceLock};

use tnx::EntityId;
use tnx::physics_backend::Settings;

use super::{Body, BodyStore, JointRecord, Mounted, contacts};

#[derive(Default)]
pub(crate) struct State {
    /// By Jolt's index.
    pub bodies: BodyStore,
    /// In the order of their entities.
    pub joints: Arc<Vec<JointRecord>>,
    /// The reported pairs that touch, in order.
    pub touching: Vec<[u32; 2]>,
    /// Jolt's contact cache. It is copied out only when a rollback or a file may need it. It is not
    /// hashed, as any difference in it shows in the bodies a step later.
    pub contacts: OnceLock<Box<[u32]>>,
    /// How often the room for contacts has grown. The step that outgrows it starts with no cache.
    pub growth: u32,
    /// Whether the last step held bodies in place, being past the limit on contacts.
    pub is_crowded: bool,
    /// The bodies that are awake, those that are characters and those that are attached, in order.
    /// All follow from `bodies`.
    pub awake: Vec<u32>,
    pub characters: Vec<u32>,
    pub mounted: Arc<Vec<Mounted>>,
    /// No body's index is as high as this.
    pub end: u32,
    /// For the screen alone: the tick of the step that led here, and where it found what it moved.
    pub tick: u64,
    pub origins: Vec<(u32, tnx::Transform)>,
}

/// The room for contacts that a world starts with.
const FIRST_CONTACT_ROOM: u32 = 1 << 17;

/// The room for contacts once it has grown so often.
pub(crate) fn contact_room(settings: &Settings, growth: u32) -> u32 {
    (FIRST_CONTACT_ROOM << (2 * growth.min(4))).min(settings.max_contacts)
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.bodies.len() == 0 && self.joints.is_empty()
    }

    /// Whether a step would change nothing by itself.
    pub fn is_at_rest(&self) -> bool {
        self.awake.is_empty() && self.characters.is_empty()
    }

    /// The entities that have waited for room under the `limit` on bodies and can have it now, in order.
    pub fn admitted(&self, limit: u32) -> Vec<EntityId> {
        if self.end <= limit || self.bodies.free_from(0) >= limit {
            return Vec::new();
        }
        let waiting = (limit..self.end).filter_map(|index| self.bodies.get(index));
        let room = limit as usize + waiting.clone().count() - self.bodies.len();
        let mut admitted: Vec<_> = waiting.take(room).map(|body| body.entity).collect();
        admitted.sort_unstable();
        admitted
    }

    /// The words of its contact cache, which must have been copied out if it has any.
    pub fn contact_words(&self) -> &[u32] {
        self.contacts.get().map_or(contacts::NONE, |words| words)
    }

    /// The joint that an entity declares.
    pub fn joint(&self, entity: EntityId) -> Option<&JointRecord> {
        let at = self.joints.binary_search_by_key(&entity, |it| it.entity);
        Some(&self.joints[at.ok()?])
    }

    /// The body at `index`, if Jolt has it.
    pub fn live(&self, index: u32) -> Option<&Body> {
        self.bodies.get(index).filter(|body| body.is_live)
    }
}
