//! All of physics at one time, as an immutable value. Jolt is only a working copy of one of these,
//! and can be brought to any other, so bodies that were added, removed or changed roll back too.

mod body;
mod codec;
mod compare;
pub(crate) mod contacts;
mod joint;
mod mounts;
mod record;
mod store;
mod tree;
mod value;

pub(crate) use self::body::{Body, Declared, Mount, MountKind, Mounted};
pub(crate) use self::joint::{JointRecord, Link};
pub(crate) use self::store::BodyStore;
pub(crate) use self::value::{State, contact_room};
