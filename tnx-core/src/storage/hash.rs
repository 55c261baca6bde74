//! The hash of the simulated entities. Each column of each block keeps its own, so only what has
//! changed is read again. Free slots, local data and empty blocks leave no trace in it.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;

use super::{Block, Plane, StatePlanes, Store, Watcher};
use crate::base::digest::{Digest, hash_words};
use crate::schema::{BLOCK_SLOTS, EntityInfo, GENERATION, ID, offset};

impl Store {
    pub fn hash_into(&self, tick: u64, digest: &mut Digest) {
        let _alone = self.hashing.lock().unwrap_or_else(PoisonError::into_inner);
        for table in self.tables.iter().filter(|table| table.is_simulated()) {
            hash_floor(table.info, table.generation_floor, tick, digest);
            for (at, block) in table.blocks.iter().enumerate() {
                if block.rank.is_some() {
                    digest.add(block_key(table.info, at));
                    block.hash_into(table.info, digest);
                }
            }
        }
    }
}

impl Block {
    fn hash_into(&self, info: &EntityInfo, digest: &mut Digest) {
        let reshaped = self.take_reshaped(Watcher::Hash);
        let shape_hash = &self.hashes[info.words];
        if reshaped {
            let shape = hash_shape(&self.state, self.column_at(ID), self.column_at(GENERATION));
            shape_hash.store(shape, Ordering::Relaxed);
        }
        digest.add(shape_hash.load(Ordering::Relaxed));
        for column in (0..info.words).filter(|column| !info.is_local(*column)) {
            if self.take_changed(column, Watcher::Hash) | reshaped {
                let hash = hash_living(&self.state, self.column_at(offset(column)));
                self.hashes[column].store(hash, Ordering::Relaxed);
            }
            digest.add(self.hashes[column].load(Ordering::Relaxed));
        }
    }
}

type Column = [u32; BLOCK_SLOTS];

pub(crate) fn block_key(info: &EntityInfo, at: usize) -> u64 {
    u64::from(info.key) << 32 | at as u64
}

/// A floor that the tick has passed affects no handle any more.
pub(crate) fn hash_floor(info: &EntityInfo, floor: u64, tick: u64, digest: &mut Digest) {
    if floor > tick {
        digest.add(block_key(info, 0));
        digest.add(floor);
    }
}

pub(crate) fn hash_shape(state: &StatePlanes, ids: &Column, generations: &Column) -> u64 {
    let mut shape = Digest::new();
    let words = state.planes().flat_map(|plane| plane.0);
    words.for_each(|word| shape.add(word));
    shape.add(hash_living(state, ids));
    shape.add(hash_living(state, generations));
    shape.finish()
}

pub(crate) fn hash_living(state: &StatePlanes, column: &Column) -> u64 {
    if state.alive == Plane::FULL {
        return hash_words(column);
    }
    let mut living = [0; BLOCK_SLOTS];
    let mut count = 0;
    state.alive.lanes().for_each(|lane| {
        living[count] = column[lane];
        count += 1;
    });
    hash_words(&living[..count])
}
