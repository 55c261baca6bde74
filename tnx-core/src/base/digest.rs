//! The hash function of simulation state: XXH3 over little-endian words.

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

#[cfg(target_endian = "big")]
compile_error!("tnx hashes and stores words as little-endian memory");

/// The hash of a run of words.
pub fn hash_words(words: &[u32]) -> u64 {
    xxh3_64(bytemuck::cast_slice(words))
}

/// A hash in the making.
pub(crate) struct Digest(Xxh3Default);

impl Digest {
    pub fn new() -> Self {
        Self(Xxh3Default::new())
    }

    pub fn add(&mut self, value: u64) {
        self.0.update(&value.to_le_bytes());
    }

    /// Adds a run of words and its length, so that neighbouring runs cannot blur.
    pub fn add_words(&mut self, words: &[u32]) {
        self.add(words.len() as u64);
        self.0.update(bytemuck::cast_slice(words));
    }

    pub fn finish(&self) -> u64 {
        self.0.digest()
    }
}
