//! All of physics at one time, as an immutable value. Jolt is only a working copy of one of these,
//! and can be brought to any other, so bodies that were added, removed or changed roll back too.

mod body;
mod codec;
pub(crate) mod contacts;
mod difference;
mod mounts;
mod record;
mod shelf;
mod tie;
mod tree;

use std::any::Any;
use std::sync::{Arc, OnceLock};

use tnx::EntityId;
use tnx::participant::{self, Settings, hash_words};

pub(crate) use self::body::{Body, Declared, Mount};
pub(crate) use self::mounts::Mounted;
use self::record::Record;
pub(crate) use self::shelf::Shelf;
pub(crate) use self::tie::{Link, Tie};

#[derive(Default)]
pub(crate) struct State {
    /// By Jolt's index.
    pub bodies: Shelf,
    /// In the order of their entities.
    pub joints: Arc<Vec<Tie>>,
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

    /// The body at `index`, if Jolt has it.
    pub fn live(&self, index: u32) -> Option<&Body> {
        self.bodies.get(index).filter(|body| body.is_live)
    }
}

impl participant::State for State {
    fn hash(&self) -> Option<u64> {
        if self.is_empty() {
            return None;
        }
        let bodies = self.bodies.hash();
        let mut words = vec![
            bodies as u32,
            (bodies >> 32) as u32,
            self.joints.len() as u32,
        ];
        for tie in self.joints.iter() {
            let end = tie.append_to(&mut words);
            words.truncate(end);
        }
        words.extend(self.touching.as_flattened());
        let strain = 2 * self.growth + u32::from(self.is_crowded);
        words.extend((strain > 0).then_some(strain));
        Some(hash_words(&words))
    }

    fn bytes(&self) -> usize {
        if self.is_at_rest() {
            return 0;
        }
        self.awake.len() * size_of::<Body>()
            + self.contacts.get().map_or(0, |words| size_of_val(&**words))
            + size_of_val(&self.joints[..])
            + size_of_val(&self.touching[..])
            + size_of_val(&self.origins[..])
    }

    fn difference(&self, other: &dyn participant::State) -> Option<(String, String, [String; 2])> {
        difference::first([self, (other as &dyn Any).downcast_ref()?])
    }
}
