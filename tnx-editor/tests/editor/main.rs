//! The editor with no window, against the engine's own loading of what it writes.

extern crate tnx_core as tnx;

mod edits;
mod files;
mod random;
mod rig;
