//! The third layer: entities in columns. Blocks of one type, tables of blocks, and the arenas that
//! index them.

mod access;
mod arena;
mod block;
mod commands;
mod defrag;
mod flags;
mod hash;
mod kernel;
mod plane;
mod reads;
mod slab;
mod store;
mod table;

pub(crate) use arena::BlockId;
pub use arena::{EntityCacheIndex, Layout, Relocation};
pub use block::{Block, EXTRAS};
pub(crate) use block::{BlockCopy, Watcher};
pub(crate) use commands::{Command, CommandBuffer, Op, Source};
pub use flags::Flags;
pub(crate) use flags::StatePlanes;
pub(crate) use hash::{block_key, hash_floor, hash_living, hash_shape};
pub use kernel::Kernel;
pub(crate) use kernel::run_kernel;
pub use plane::Plane;
pub(crate) use reads::{Readers, Reads, SingleRead, Subject};
pub(crate) use slab::Slab;
pub use slab::slab_bytes;
pub use store::Location;
pub(crate) use store::{MAX_CAPACITY, Store};
pub(crate) use table::{DrawnColumns, Table};
