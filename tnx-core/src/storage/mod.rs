//! Entities in columns: blocks of one type, tables of blocks, and the arenas that index them.

mod access;
mod arena;
mod block;
mod defrag;
mod drawn;
mod flags;
mod handle;
mod hash;
mod plane;
mod slab;
mod store;
mod table;

pub use arena::{EntityCacheIndex, Layout, Relocation};
pub use block::Block;
pub(crate) use block::{BLOCK_SLOTS, CHANGED, GENERATION, ID, LINE_WORDS, STRIDE, Watcher, offset};
pub use flags::Flags;
pub(crate) use flags::StatePlanes;
pub(crate) use handle::lane_as_words;
pub use handle::{EntityId, Handle};
pub(crate) use hash::{block_key, hash_floor, hash_living, hash_shape};
pub(crate) use plane::{Plane, set_bits};
pub(crate) use slab::Slab;
pub use slab::slab_bytes;
pub(crate) use store::{MAX_CAPACITY, Store};
pub(crate) use table::Table;
