//! Constructs outside memory. Scenes and saves hold only which exist and their views; hashes and
//! snapshots hold every field but the local ones.
//!
//! A `kind` is the place of a construct type in `ConstructInfo::all`.

use super::{ConstructKey, Constructs, MAX_CONSTRUCTS};
use crate::Result;
use crate::schema::{Data, Reader, ViewSlot};

impl Constructs {
    /// Visits one construct's views, to read or to bind them.
    pub fn visit_views(&mut self, key: ConstructKey, visit: &mut dyn FnMut(&mut ViewSlot<'_>)) {
        let values = self.pools[key.kind].values.any_mut();
        values.visit_views(key.slot, visit);
    }

    /// The counter that a save must keep for later constructs to get the same ids.
    pub fn generation_floor(&mut self, kind: usize) -> &mut u64 {
        &mut self.pools[kind].generation_floor
    }

    /// Puts a blank construct in the lowest free slot.
    pub fn add_blank(&mut self, kind: usize, tick: u64) -> Result<ConstructKey> {
        let pool = &mut self.pools[kind];
        let slot = pool.claim(tick, false)?;
        pool.values.any_mut().insert_blank(slot);
        Ok(ConstructKey::new(kind, slot, pool.slots[slot].generation))
    }

    /// Puts a blank construct under a saved id. Fails if that id is impossible or taken.
    pub fn place_blank(&mut self, kind: usize, slot: usize, generation: u32) -> Option<()> {
        let pool = &mut self.pools[kind];
        let free = pool.slots.get(slot).is_none_or(|slot| slot.generation == 0);
        (free && generation != 0 && slot < MAX_CONSTRUCTS).then(|| {
            pool.occupy(slot, generation, false);
            pool.values.any_mut().insert_blank(slot);
        })
    }

    /// Appends all their simulation state. Unused types leave no trace.
    pub fn encode(&self, tick: u64, words: &mut Vec<u32>) {
        for pool in self
            .pools
            .iter()
            .filter(|pool| !pool.slots.is_empty() || pool.generation_floor > tick)
        {
            words.extend([pool.info.key, pool.slots.len() as u32]);
            pool.generation_floor.max(tick).encode(words);
            for (at, slot) in pool.slots.iter().enumerate() {
                words.push(slot.generation);
                if slot.generation != 0 {
                    pool.values.any().encode(at, words);
                }
            }
        }
    }

    /// Becomes what `encode` wrote, running no hook. A construct that exists on both sides keeps
    /// its local fields. After a failure the constructs are a mix of both sides.
    pub fn decode(&mut self, words: &[u32]) -> Option<()> {
        let mut reader = Reader::new(words);
        let mut key = reader.word();
        for (kind, pool) in self.pools.iter_mut().enumerate() {
            let listed = key == Some(pool.info.key);
            let count = if listed { reader.word()? as usize } else { 0 };
            pool.generation_floor = if listed { u64::decode(&mut reader)? } else { 0 };
            for at in 0..count.max(pool.slots.len()).min(MAX_CONSTRUCTS) {
                let generation = if at < count { reader.word()? } else { 0 };
                let present = pool.slots.get(at).map_or(0, |slot| slot.generation);
                if present != generation && present != 0 {
                    let key = ConstructKey::new(kind, at, present);
                    let removed = pool.free(at).map(|construct| (key, construct));
                    if let Some(kept) = &mut self.removed {
                        kept.extend(removed);
                    }
                }
                if present != generation && generation != 0 {
                    pool.occupy(at, generation, false);
                    pool.values.any_mut().insert_blank(at);
                }
                if generation != 0 {
                    pool.values.any_mut().decode(at, &mut reader)?;
                }
            }
            if listed {
                key = reader.word();
            }
        }
        (key.is_none() && reader.is_empty()).then_some(())
    }
}
