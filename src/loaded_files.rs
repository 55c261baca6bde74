//! The files that sounds and simulation state have been read from. `cargo tnx dev` watches them, and no output may replace them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

static LOADED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub(crate) fn note_loaded(path: PathBuf) {
    LOADED
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(path);
}

pub(crate) fn loaded_files() -> BTreeSet<PathBuf> {
    LOADED
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone()
}

/// Notes the file of the model `name`, which may also name a part of it.
#[cfg(any(feature = "physics", feature = "render"))]
pub(crate) fn note_model(folder: &tnx_model::Folder, name: &str) {
    let file = tnx_core::Mesh::split_name(name).map_or(name, |(file, _)| file);
    note_loaded(folder.path().join(file));
}
