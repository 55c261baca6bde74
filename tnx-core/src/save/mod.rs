//! Saves.

/// The first bytes of every save.
pub(crate) const MAGIC: &[u8; 8] = b"tnxsave\n";
