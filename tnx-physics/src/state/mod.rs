//! All of physics at one time, as an immutable value. Jolt is only a working copy of one of these,
//! and can be brought to any other, so bodies that were added, removed or changed roll back too.

mod body;
mod codec;
pub(crate) mod contacts;
mod difference;
mod shelf;
mod tie;
mod tree;

use std::any::Any;
use std::sync::{Arc, OnceLock};

use tnx::lanes::Lane;
use tnx::participant::{self, hash_words};

pub(crate) use self::body::{Body, Declared};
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
    /// The bodies that are awake, and those that are characters, in order. Both follow from `bodies`.
    pub awake: Vec<u32>,
    pub characters: Vec<u32>,
    /// For the screen alone: the tick of the step that led here, and where it found what it moved.
    pub tick: u64,
    pub origins: Vec<(u32, tnx::Transform)>,
}

fn append(words: &mut Vec<u32>, value: &impl Lane) {
    fn count<T: Lane>(_: &T) -> usize {
        T::WORDS
    }
    let start = words.len();
    words.resize(start + count(value), 0);
    value.to_words(start, &mut |at, word| words[at] = word);
}

impl State {
    pub fn is_empty(&self) -> bool {
        self.bodies.len() == 0 && self.joints.is_empty()
    }

    /// Whether a step would change nothing by itself.
    pub fn is_at_rest(&self) -> bool {
        self.awake.is_empty() && self.characters.is_empty()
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
        let mut words = Vec::new();
        append(&mut words, &self.bodies.hash());
        words.push(self.joints.len() as u32);
        self.joints.iter().for_each(|tie| append(&mut words, tie));
        words.extend(self.touching.as_flattened());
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
