//! What replays have moved on screen since the last frame, so that the renderer can ease it over.

use super::publish::Misprediction;
use crate::storage::Location;

/// An entity that a replay has moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    pub at: Location,
    pub generation: u32,
    pub error: Misprediction,
}

/// What replays have done since the last publish.
#[derive(Default)]
pub(crate) struct Corrections {
    /// Whether frames are being published. Until then nobody looks.
    pub is_watched: bool,
    has_replayed: bool,
    /// Each entity's are oldest first.
    pub moved: Vec<Moved>,
}

impl Corrections {
    /// Takes what has moved, or gives `None` if no replay has run.
    pub fn take_moved(&mut self) -> Option<impl Iterator<Item = Moved>> {
        std::mem::take(&mut self.has_replayed).then(|| self.moved.drain(..))
    }

    /// Comes after a replay, in a world of `live` simulated entities.
    pub fn end_replay(&mut self, live: usize) {
        self.has_replayed = true;
        // With no frame taking them, they would pile up.
        if self.moved.len() > 2 * live {
            self.merge();
        }
    }

    /// Leaves one for each slot: the sum of its latest tenant's.
    fn merge(&mut self) {
        self.moved.sort_by_key(|moved| moved.at);
        self.moved.dedup_by(|later, kept| {
            if (later.at, later.generation) == (kept.at, kept.generation) {
                kept.error.add(&later.error);
            } else if later.at == kept.at {
                *kept = *later;
            }
            later.at == kept.at
        });
    }
}
