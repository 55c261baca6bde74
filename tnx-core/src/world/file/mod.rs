//! What saves, snapshots and recordings share: their envelope, and safe writes to disk.

pub(crate) mod disk;
pub(crate) mod envelope;
