//! The hash of the simulated entities. Each column of each block keeps its own, so only what has
//! changed is read again. Free slots, local data and empty blocks leave no trace in it.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;

use super::{BLOCK_SLOTS, Block, GENERATION, ID, Plane, Store, Watcher, offset};
use crate::digest::{Digest, hash_words};
use crate::schema::EntityInfo;

impl Store {
    pub fn hash_into(&self, tick: u64, digest: &mut Digest) {
        let _alone = self.hashing.lock().unwrap_or_else(PoisonError::into_inner);
        for table in self.tables.iter().filter(|table| table.is_simulated()) {
            let key = u64::from(table.info.key) << 32;
            if table.generation_floor > tick {
                digest.add(key);
                digest.add(table.generation_floor);
            }
            for (at, block) in table.blocks.iter().enumerate() {
                if block.rank.is_some() {
                    digest.add(key | at as u64);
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
            let mut shape = Digest::new();
            self.state
                .planes()
                .flat_map(|plane| plane.0)
                .for_each(|word| shape.add(word));
            shape.add(self.hash_column(ID));
            shape.add(self.hash_column(GENERATION));
            shape_hash.store(shape.finish(), Ordering::Relaxed);
        }
        digest.add(shape_hash.load(Ordering::Relaxed));
        for column in (0..info.words).filter(|column| !info.is_local(*column)) {
            if self.take_changed(column, Watcher::Hash) | reshaped {
                self.hashes[column].store(self.hash_column(offset(column)), Ordering::Relaxed);
            }
            digest.add(self.hashes[column].load(Ordering::Relaxed));
        }
    }

    fn hash_column(&self, offset: usize) -> u64 {
        let column = self.column_at(offset);
        if self.state.alive == Plane::FULL {
            return hash_words(column);
        }
        let (mut living, mut count) = ([0; BLOCK_SLOTS], 0);
        self.state.alive.lanes().for_each(|lane| {
            living[count] = column[lane];
            count += 1;
        });
        hash_words(&living[..count])
    }
}
