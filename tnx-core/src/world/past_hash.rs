//! The hash that the world had at a past keyframe, worked out from the keyframe alone. A client's
//! present is a guess, so this is what it compares with the authority's.

use crate::base::digest::Digest;
use crate::{Context, Role, World};

impl Context {
    /// Whether a keyframe of the present may be compared with the authority's.
    pub(crate) fn is_compared(&self) -> bool {
        self.role == Role::Client && self.tick.is_multiple_of(World::COMPARED_EVERY)
    }
}

#[doc(hidden)]
impl World {
    /// Peers compare their hashes at the multiples of this tick.
    pub const COMPARED_EVERY: u64 = 128;

    /// On a client, what [`hash`](Self::hash) gives at `tick` in the present timeline. The tick
    /// must be one that peers compare, have run, and be inside the window.
    pub fn hash_at(&self, tick: u64) -> Option<u64> {
        let history = self.history.as_deref()?;
        let keyframe = history.keyframes.iter().find(|own| own.tick == tick)?;
        let mut digest = Digest::new();
        digest.add(keyframe.partial_hash?);
        for (number, table) in self.simulated_tables() {
            keyframe.tables[number].hash_into(table, &history.pages, tick, &mut digest);
        }
        Some(digest.finish())
    }
}
