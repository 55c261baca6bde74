//! The interface for the program that drives a world, such as `tnx::App`. A game has no need of it.
//!
//! A renderer gets its frames through [`publish`](crate::publish), and a tool reads and edits through
//! [`reflect`](crate::reflect).

pub use crate::base::text::{decode, is_inside_folder, nearest, same_name, tidy};
pub use crate::base::threads::{Pool, PoolError};
pub use crate::runtime::{each_drawn, each_placed};
pub use crate::schema::builtin::main_clip;
pub use crate::storage::slab_bytes;
pub use crate::world::file::disk::write_whole;
pub use crate::world::{Host, Reload};
