//! The files that sounds and simulation state have been read from. `cargo tnx dev` watches them, and no output may replace them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

fn loaded() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static LOADED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    LOADED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn note_loaded(path: PathBuf) {
    loaded().insert(path);
}

pub(crate) fn loaded_files() -> BTreeSet<PathBuf> {
    loaded().clone()
}

/// Notes the file of the model `name`, which may also name a part of it.
#[cfg(any(feature = "physics", feature = "render"))]
pub(crate) fn note_model(folder: &tnx_model::Folder, name: &str) {
    let file = tnx_core::Mesh::split_name(name).map_or(name, |(file, _)| file);
    note_loaded(folder.path().join(file));
}
